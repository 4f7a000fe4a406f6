package io.ringcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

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
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The image as Docker would run it with {@code --read-only --network host}. */
class ImageDeployRun {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private final Content content = new Content(1, 3_000_000);
  private final int port = FreePorts.take(2);
  private Etcd etcd;

  @Test
  void anyUserServesAReadAndKeepsItsIdentityInTheVolume() throws IOException {
    Path volume = sandbox.folder("volume");
    Files.setAttribute(volume, "unix:uid", 4242);
    Container container = container(volume).as(4242);

    serveARead(container);

    assertThat(container.exec("nodes", List.of("alluxio", "info", "nodes")).awaitExit().out())
        .contains(Shell.read(volume.resolve("worker_identity")).strip());
    assertThat(container.exec("touch", List.of("touch", "/var/lib/other")).awaitExit().err())
        .contains("Read-only file system");
  }

  @Test
  void theGuidesIdentityFileWhichRootHasTouchedOutlivesTheContainer() throws IOException {
    Path identity = Shell.write(sandbox.folder("etc-alluxio").resolve("worker_identity"), "");
    String target = "/opt/alluxio/conf/worker_identity";

    Child first = serveARead(container(sandbox.folder("first")).mount(identity, target, true));
    assertThat(Shell.read(Path.of("/proc/" + first.pid() + "/status")))
        .containsPattern("Uid:\\s+1000\\s+1000\\s+1000")
        .containsPattern("CapEff:\\s+0+\\s");
    String id = Shell.read(identity).strip();
    first.stop();

    Container second = container(sandbox.folder("second")).mount(identity, target, true);
    serveARead(second);
    assertThat(second.run("info", "nodes").awaitExit().out())
        .containsOnlyOnce("LINE")
        .containsPattern(id + " .*ONLINE");
    assertThat(id).hasSize(36);
  }

  @Test
  void itIsSmallAndHasAuthorities() {
    Path root = Checkout.root();

    assertThat(root.resolve("target/images/ringcache.oci.tar").toFile().length())
        .isBetween(1L, 120_000_000L);
    assertThat(root.resolve("target/images/ringcache/rootfs/etc/ssl/certs/ca-certificates.crt"))
        .content()
        .contains("BEGIN CERTIFICATE");
  }

  private Container container(Path volume) throws IOException {
    if (etcd == null) {
      etcd = new Etcd(sandbox).start();
      Path file = sandbox.folder("data").resolve("a");
      content.writeTo(file);
    }
    Container container =
        new Container(sandbox, "ringcache")
            .mount(volume, "/var/lib/ringcache", true)
            .mount(sandbox.folder("data"), "/data", false);
    container.environment.put("RINGCACHE_ETCD_ENDPOINTS", etcd.endpoint().toString());
    container.environment.put("RINGCACHE_CLUSTER_SECRET", "a secret for one test");
    container.environment.put("RINGCACHE_WORKER_REST_PORT", "" + port);
    container.environment.put("RINGCACHE_WORKER_WEB_PORT", "" + (port + 1));
    return container;
  }

  private Child serveARead(Container container) {
    Child worker = container.run("worker");
    URI ready = Http.loopback(port + 1).resolve("/q/health/ready");
    worker.await("ready", Waiting.USUAL_LIMIT, () -> Http.isOk(ready));
    container.run("mount", "add", "--path", "/data", "--ufs-uri", "/data").awaitExit().succeeded();
    URI object = Http.loopback(port).resolve("/data/a");
    worker.await("a read", Waiting.USUAL_LIMIT, () -> content.is(Http.get(object).body()));
    return worker;
  }
}
