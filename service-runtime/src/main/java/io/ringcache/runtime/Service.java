package io.ringcache.runtime;

import com.google.common.base.Throwables;
import io.quarkus.runtime.Quarkus;
import io.ringcache.config.ConfigException;
import io.ringcache.config.Key;
import io.ringcache.config.Keys;
import io.ringcache.config.Settings;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Runs a service: reads its properties, starts Quarkus on its web port, then starts the service
 * itself. Whatever stops the start becomes one line on standard error, and exit status 1.
 */
public final class Service {
  /** Beans are made by Quarkus, after the properties have been read, and find them here. */
  private static final AtomicReference<@Nullable ServiceContext> CURRENT = new AtomicReference<>();

  /** The part of a start that is the service's own. */
  @FunctionalInterface
  public interface Starter {
    /**
     * Opens what the service needs, and returns. The web port is open, and {@code started} turns UP
     * afterwards. The message of a {@link ConfigException} or {@link IOException} is shown as is.
     */
    void start(ServiceContext context) throws IOException;
  }

  private Service() {}

  /** Call from {@code main}. Ends the process when the service has stopped. */
  public static void run(Key<Integer> webPort, String[] arguments, Starter starter) {
    ServiceContext context;
    try {
      context = new ServiceContext(Settings.load(arguments), starter);
      context.requireFreePort(webPort);
    } catch (ConfigException e) {
      report(e);
      System.exit(1);
      return;
    }
    CURRENT.set(context);
    Settings settings = context.settings();
    System.setProperty("quarkus.http.host", context.bindHost());
    String port = settings.get(webPort).toString();
    if (context.serverTls() == null) {
      System.setProperty("quarkus.http.port", port);
    } else {
      System.setProperty("quarkus.http.ssl-port", port);
      System.setProperty("quarkus.http.insecure-requests", "disabled");
    }
    System.setProperty(
        "quarkus.log.category.\"io.ringcache\".level", settings.get(Keys.LOG_LEVEL).name());
    System.setProperty(
        "quarkus.log.console.json.enabled",
        String.valueOf(settings.get(Keys.LOG_FORMAT) == Keys.LogFormat.JSON));
    Quarkus.run(
        ServiceApplication.class,
        (status, error) -> {
          if (error != null) {
            report(error);
          }
          System.exit(status);
        });
  }

  static ServiceContext current() {
    return Objects.requireNonNull(CURRENT.get(), "Quarkus was not started by Service.run");
  }

  static void report(Throwable error) {
    if (error instanceof ConfigException || error instanceof IOException) {
      report(String.valueOf(error.getMessage()));
    } else {
      LoggerFactory.getLogger(Service.class).debug("The start failed", error);
      report(
          "Cannot start: %s. %s=DEBUG shows more."
              .formatted(Throwables.getRootCause(error), Keys.LOG_LEVEL));
    }
  }

  @SuppressWarnings("SystemOut") // Logging may not have started, and scripts read standard error.
  static void report(String line) {
    System.err.println("ringcache: " + line);
  }
}
