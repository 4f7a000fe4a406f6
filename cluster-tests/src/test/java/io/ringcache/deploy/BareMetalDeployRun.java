package io.ringcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.harness.Child;
import io.ringcache.harness.Content;
import io.ringcache.harness.Etcd;
import io.ringcache.harness.Http;
import io.ringcache.harness.Network;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Shell;
import io.ringcache.harness.Waiting;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** docs/bare-metal.md and docs/upgrading.md, on three hosts, with the tarball's own templates. */
class BareMetalDeployRun {
  private static final String PEERS =
      "host1=http://host1:2380,host2=http://host2:2380,host3=http://host3:2380";

  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private final List<Network.Host> hosts = new ArrayList<>();
  private Network network;
  private Path home;

  @Test
  void threeHostsServeSignedReadsBehindHaproxyThroughARollingRestart() throws IOException {
    network = new Network(sandbox);
    home = Shell.unpackTarball(sandbox, sandbox.folder("opt"));
    IntStream.rangeClosed(1, 3).forEach(n -> hosts.add(network.add("host" + n)));
    Content content = new Content(1, 3_000_000);
    content.writeTo(sandbox.folder("data").resolve("a"));

    IntStream.rangeClosed(1, 3).forEach(this::startEtcd);
    List<Child> workers = new ArrayList<>();
    IntStream.rangeClosed(1, 3).forEach(n -> workers.add(startWorker(n)));
    ringcache(1, "coordinator");
    ringcache(2, "mount", "add", "--path", "/data", "--ufs-uri", sandbox.folder("data").toString())
        .awaitExit()
        .succeeded();
    Child haproxy =
        on(1, "haproxy", "-db", "-f", home.resolve("conf/haproxy.cfg.template").toString());

    String endpoint = "http://" + hosts.getFirst().address() + ":9000";
    SignedReads reads = new SignedReads("access", "secret");
    Waiting.await("a signed read")
        .ignoreExceptions()
        .untilAsserted(() -> content.assertIs(reads.get(endpoint, "/data/a")));
    assertThat(Http.get(URI.create(endpoint + "/data/a")).status()).isEqualTo(403);

    CompletableFuture<Void> roll =
        CompletableFuture.runAsync(
            () -> {
              for (int n = 1; n <= 3; n++) {
                workers.get(n - 1).stop();
                startWorker(n);
                String up = "Server s3/host" + n + " is UP";
                Waiting.await(up).until(() -> haproxy.log().contains(up));
              }
            });
    // curl neither reuses a connection nor tries again, so each read tests HAProxy's choice.
    Path copy = sandbox.folder("").resolve("copy");
    while (!roll.isDone()) {
      Shell.run(
          """
          curl -sSf --noproxy '*' --aws-sigv4 aws:amz:us-east-1:s3 --user access:secret \\
            -H 'x-amz-content-sha256: UNSIGNED-PAYLOAD' -o "$2" "$1/data/a"
          cmp "$2" "$3"; sleep 0.05
          """,
          endpoint,
          copy,
          sandbox.folder("data").resolve("a"));
    }
    roll.join();

    assertThat(haproxy.log())
        .containsPattern("s3/host3 is DOWN, reason: Layer7 wrong status, code: 503");
    assertThat(ringcache(3, "info", "nodes").awaitExit().out().lines().skip(1))
        .hasSize(3)
        .allMatch(line -> line.contains("ONLINE"));
  }

  private void startEtcd(int n) {
    on(
        n,
        Etcd.program(),
        "--name=host" + n,
        "--data-dir=" + sandbox.folder("host" + n).resolve("etcd"),
        "--listen-client-urls=http://0.0.0.0:2379",
        "--advertise-client-urls=http://host" + n + ":2379",
        "--listen-peer-urls=http://0.0.0.0:2380",
        "--initial-advertise-peer-urls=http://host" + n + ":2380",
        "--initial-cluster=" + PEERS);
  }

  private Child startWorker(int n) {
    Path own = sandbox.folder("host" + n);
    Shell.write(own.resolve("cluster_secret"), "the same secret on every host");
    Shell.write(
        own.resolve("ringcache-site.properties"),
        Shell.read(home.resolve("conf/ringcache-site.properties.template"))
            .replaceAll("/etc/ringcache|/var/lib/ringcache", own.toString())
            .replaceAll("s3\\.(\\w+)\\.key=", "$0$1"));
    Child worker = ringcache(n, "worker");
    URI ready = URI.create("http://" + hosts.get(n - 1).address() + ":30000/q/health/ready");
    worker.await("ready", Waiting.USUAL_LIMIT, () -> Http.isOk(ready));
    return worker;
  }

  private Child ringcache(int n, String... arguments) {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.addFirst(home.resolve("bin/ringcache").toString());
    return on(n, command.toArray(String[]::new));
  }

  private Child on(int n, String... command) {
    List<String> words = new ArrayList<>(hosts.get(n - 1).enter());
    words.addAll(List.of("unshare", "--mount", "sh", "-ec"));
    words.addAll(
        List.of("mount --bind \"$0\" /etc/hosts; exec \"$@\"", network.hostsFile().toString()));
    words.addAll(List.of(command));
    ProcessBuilder builder = sandbox.isolated(words);
    builder.environment().put("RINGCACHE_CONF_DIR", sandbox.folder("host" + n).toString());
    builder.environment().put("ETCD_UNSUPPORTED_ARCH", "arm64");
    return sandbox.start("host" + n + " " + command[0], builder);
  }
}
