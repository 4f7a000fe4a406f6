package io.ringcache.commands;

import static io.ringcache.commands.Outputs.FAILED;
import static io.ringcache.commands.Outputs.WRONG_USAGE;
import static io.ringcache.commands.Outputs.assertError;
import static io.ringcache.commands.Outputs.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ringcache.harness.Checkout;
import io.ringcache.harness.Child;
import io.ringcache.harness.FreePorts;
import io.ringcache.harness.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Commands with no cluster behind them. */
class UsageIT {
  /** The promised ten seconds, and for a JVM the time to start as well. */
  private static final Duration PATIENCE = Duration.ofSeconds(Checkout.runsNative() ? 10 : 40);

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  private String endpoint;

  /** So that no command, however it goes wrong, finds a cluster or a port of the developer's. */
  @BeforeEach
  void pointAtNothing() throws IOException {
    endpoint = sandbox.refusingEndpoint().toString();
    Files.writeString(
        sandbox.folder("conf").resolve("ringcache-site.properties"),
        """
        ringcache.etcd.endpoints=%s
        ringcache.worker.rest.port=%d
        ringcache.worker.web.port=%d
        ringcache.coordinator.web.port=%d
        """
            .formatted(endpoint, FreePorts.take(), FreePorts.take(), FreePorts.take()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          info                                                   | Name a command: nodes, ring
          inof nodes                                             | Unknown command 'inof'
          info nodes --format XML                                | --format
          info nodes -Dringcache.cluster.name                    | -Dkey=value
          worker now                                             | Unknown argument 'now'
          process start master                                   | master
          process remove-worker                                  | UUID
          process remove-worker -n 1-2-3-4-5                     | info nodes
          mount add --path /a/b --ufs-uri /tmp                   | do not nest
          mount add --path /a --ufs-uri hdfs:///x                | s3://bucket/prefix
          mount add --path /a --ufs-uri /tmp   --option hunter2  | KEY=VALUE
          local --workers 0 --port PORT                          | from 1 to 32
          local --port 65536                                     | from 1 to 65535
          """)
  void wrongUsageSaysWhatIsWrong(String line, String words) {
    Child.Exit exit = run(line.replace("PORT", "" + FreePorts.take())).awaitExit();

    assertError(exit, WRONG_USAGE, words, "--help");
    assertThat(exit.out() + exit.err()).doesNotContain("hunter2");
  }

  @Test
  void helpAndVersionWorkThroughALinkInAFolderWithSpaces() throws IOException {
    Path link = sandbox.folder("my tools").resolve("alluxio");
    Files.createSymbolicLink(link, Checkout.root().resolve("bin/alluxio"));

    Child.Exit help = start(link.toString(), "help").awaitExit().succeeded();
    assertThat(help.out()).contains("local", "process", "info", "mount", "conf");
    assertThat(help.err()).isEmpty();
    assertThat(run("worker --help").awaitExit().succeeded().out()).contains("foreground");
    assertThat(run("--version").awaitExit().succeeded().out()).matches("ringcache \\d+\\.\\d+.*\n");
  }

  @Test
  void bashCompletesACommand() {
    String session =
        """
        eval "$("$0" completion)"
        COMP_WORDS=(alluxio process rem) COMP_CWORD=2 COMP_LINE='alluxio process rem'
        _complete_ringcache
        echo "${COMPREPLY[@]}"
        """;

    assertThat(start("bash", "-c", session, Checkout.launcher().toString()).awaitExit().out())
        .isEqualTo("remove-worker\n");
  }

  @Test
  void confGetShowsEachValueAndItsSource() throws IOException {
    Files.writeString(
        sandbox.folder("conf").resolve("alluxio-site.properties"),
        "alluxio.worker.page.store.dirs=/缓存\r\nalluxio.cluster.secret=a-secret-of-some-length\r\n");

    JsonNode properties =
        json(
            run("conf get worker.page.store.dirs ringcache.metadata.ttl alluxio.cluster.secret -Dalluxio.metadata.ttl=2min --format json")
                .awaitExit());

    assertThat(properties.findValuesAsText("value")).containsExactly("/缓存", "2min", "******");
    assertThat(properties.findValuesAsText("source").getFirst())
        .endsWith("alluxio-site.properties:1");
    assertError(run("conf get metadata.tll").awaitExit(), FAILED, "ringcache.metadata.ttl?");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "info nodes",
        "info ring",
        "fs ls /a",
        "mount list",
        "mount remove --path /a",
        "mount add --path /a --ufs-uri /",
        "process remove-worker -n 7d0c1f4e-52b9-4c6a-9a55-0e1b6f3d2a88"
      })
  void givesUpOnAnEtcdThatRefuses(String line) {
    assertError(run(line).awaitExit(PATIENCE), FAILED, endpoint);
  }

  @Test
  void givesUpOnEtcdsThatNeverAnswer() throws IOException {
    try (ServerSocket one = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        ServerSocket two = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      String first = "http://127.0.0.1:" + one.getLocalPort();
      String second = "http://127.0.0.1:" + two.getLocalPort();

      Child command = run("info nodes -Dringcache.etcd.endpoints=" + first + "," + second);

      assertError(command.awaitExit(PATIENCE), FAILED, first, second);
    }
  }

  private Child run(String line) {
    return sandbox.start(line, sandbox.ringcache(List.of(line.split(" +"))));
  }

  private Child start(String... words) {
    return sandbox.start(words[0], sandbox.isolated(List.of(words)));
  }
}
