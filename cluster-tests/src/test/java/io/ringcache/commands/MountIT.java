package io.ringcache.commands;

import static io.ringcache.commands.Outputs.FAILED;
import static io.ringcache.commands.Outputs.assertError;
import static io.ringcache.commands.Outputs.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.harness.Child;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The mount commands, which need etcd alone. */
class MountIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private final Cluster cluster = new Cluster(sandbox);

  @Test
  void aMountIsAddedOnceAndRemovedOnce() throws IOException {
    Path photos = sandbox.folder("照片 été");

    add("/photos/", photos + "/").succeeded();
    assertThat(add("/photos", "file://" + photos).succeeded().out()).contains("already");
    assertError(
        add("/photos", sandbox.folder("other").toString()), FAILED, "mount remove --path /photos");
    assertThat(json(cluster.run("mount", "list", "--format", "JSON")).findValuesAsText("ufsUri"))
        .containsExactly("file://" + photos);

    cluster.run("mount", "remove", "--path", "/photos").succeeded();
    assertError(cluster.run("mount", "remove", "--path", "/photos"), FAILED, "no mount at /photos");
  }

  @Test
  void aUfsThatCannotBeReadIsNotMounted() throws IOException {
    Path file = Files.writeString(sandbox.folder("ufs").resolve("file"), "text");
    String nowhere = sandbox.refusingEndpoint().toString();

    assertError(add("/a", file + "-missing"), FAILED, "file-missing");
    assertError(add("/a", file.toString()), FAILED, file.toString());
    assertError(
        cluster.run(
            "mount",
            "add",
            "--path=/a",
            "--ufs-uri=s3://bucket",
            "--option=alluxio.underfs.s3.endpoint=" + nowhere,
            "--option=ringcache.underfs.s3.anonymous=true"),
        FAILED,
        "s3://bucket",
        "endpoint");
    assertThat(json(cluster.run("mount", "list", "--format", "JSON")).get("mounts")).isEmpty();
  }

  @Test
  void aListingShowsNoCredentials() {
    CountingS3 ufs = cluster.mountCountingS3("data", "--immutable");

    for (String format : new String[] {"TEXT", "JSON"}) {
      assertThat(cluster.run("mount", "list", "--format", format).succeeded().out())
          .contains("/data", ufs.endpoint().toString(), "immutable")
          .doesNotContain("s3a.", ufs.mountOptions().get("s3a.secretKey"));
    }
  }

  private Child.Exit add(String path, String ufsUri) {
    return cluster.run("mount", "add", "--path", path, "--ufs-uri", ufsUri);
  }
}
