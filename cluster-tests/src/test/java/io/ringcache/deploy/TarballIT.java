package io.ringcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ringcache.harness.Checkout;
import io.ringcache.harness.Child;
import io.ringcache.harness.Content;
import io.ringcache.harness.Etcd;
import io.ringcache.harness.FreePorts;
import io.ringcache.harness.Http;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Shell;
import io.ringcache.harness.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The tarball of the runtime under test, unpacked outside the checkout. */
class TarballIT {
  @RegisterExtension static final Sandbox SANDBOX = new Sandbox();
  private static Path home;

  @BeforeAll
  static void unpack() {
    home = Shell.unpackTarball(SANDBOX, SANDBOX.folder("my programs"));
  }

  @Test
  void itRunsALocalClusterWithNoCompilerAndNativelyWithNoJava() throws IOException {
    ProcessBuilder local = local(SANDBOX, home);
    Path tools = SANDBOX.folder("tools");
    Shell.run(
        "for t in bash env readlink setsid perl; do ln -s $(command -v $t) \"$1\" || true; done",
        tools);
    local.environment().put("PATH", tools.toString());
    local.environment().remove("JAVA_HOME");
    local.environment().remove("RINGCACHE_RUNTIME");

    Child running = assertServes(SANDBOX, local);

    assertThat(running.descendants())
        .map(process -> process.info().command().orElse(""))
        .filteredOn(command -> command.endsWith("/java"))
        .hasSize(Checkout.runsNative() ? 0 : 2);
    running.stop();
  }

  /** {@code bin/ringcache local}, from the tree at this home. */
  static ProcessBuilder local(Sandbox sandbox, Path home) {
    List<String> words = new ArrayList<>(List.of(home.resolve("bin/ringcache").toString()));
    words.addAll(List.of("local", sandbox.folder("data").toString(), "--workers", "1"));
    ProcessBuilder local = sandbox.isolated(words);
    local
        .environment()
        .put("RINGCACHE_LOCAL_ETCD", Shell.run("command -v \"$1\"", Etcd.program()).strip());
    return local;
  }

  static Child assertServes(Sandbox sandbox, ProcessBuilder local) throws IOException {
    Content content = new Content(1, 2_000_000);
    content.writeTo(sandbox.folder("data").resolve("a"));
    int port = FreePorts.take(12);
    local.command().addAll(List.of("--port", "" + port));
    Child running = sandbox.start("local", local);
    running.await(
        "ready", Waiting.USUAL_LIMIT.multipliedBy(10), () -> running.out().contains("ready"));
    content.assertIs(Http.get(Http.loopback(port).resolve("/data/a")).body());
    return running;
  }

  @Test
  void itSaysWhatItIsAndWhatItNeeds() {
    String version = Shell.read(home.resolve("VERSION")).strip();

    assertThat(Shell.run("\"$1/bin/alluxio\" --version", home)).contains(version);
    assertThat(Checkout.root().resolve("k8s/chart/Chart.yaml"))
        .content()
        .contains("appVersion: " + version);
    assertThat(home.resolve("LICENSE")).content().contains("Apache License");
    assertThat(home.resolve("conf/ringcache-site.properties.template")).isNotEmptyFile();
    assertThat(home.resolve("PLATFORM"))
        .content()
        .containsPattern(
            Checkout.runsNative() ? "Oldest CPU: \\w.*\nOldest glibc: 2\\.\\d+" : "Java 21");
  }

  @Test
  void itRefusesTheOtherRuntimeAndNeverBuilds() {
    ProcessBuilder help =
        SANDBOX.isolated(List.of(home.resolve("bin/ringcache").toString(), "help"));
    help.environment().put("RINGCACHE_RUNTIME", Checkout.runsNative() ? "jvm" : "native");

    Child.Exit exit = SANDBOX.start("help", help).awaitExit();

    assertThat(exit.status()).isEqualTo(2);
    assertThat(exit.err()).contains("package. Unset it").hasLineCount(1);
  }

  @Test
  void systemdAcceptsTheUnit() {
    assumeTrue(Files.exists(Path.of("/usr/bin/systemd-analyze")), "systemd is not installed");
    // It checks that the program exists, so the unit is pointed at this copy.
    Path link = SANDBOX.folder("").resolve("ringcache");
    Shell.run("ln -s \"$1\" \"$2\"", home, link);
    String unit = Shell.read(home.resolve("systemd/ringcache@.service"));
    Path folder = SANDBOX.folder("units");
    Shell.write(
        folder.resolve("ringcache@.service"), unit.replace("/opt/ringcache", link.toString()));

    assertThat(
            Shell.run(
                "systemd-analyze verify \"$1\"/ringcache@{worker,coordinator}.service", folder))
        .doesNotContain("ringcache");
  }
}
