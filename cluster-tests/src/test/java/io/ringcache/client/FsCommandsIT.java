package io.ringcache.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.ringcache.harness.Child;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Fault;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The commands have the cluster's secret, and not the S3 keys that the workers require. */
class FsCommandsIT {
  private static final int MIB = 1 << 20;
  private static final Content BIG = new Content(1, 3 * MIB + 5);
  private static final Content SMALL = new Content(2, 10);

  @RegisterExtension static final Sandbox sandbox = new Sandbox();
  private static Cluster cluster;
  private static CountingS3 ufs;
  private static Path folder;

  @BeforeAll
  static void startCluster() throws IOException {
    cluster = new Cluster(sandbox).set("ring.stripe.size", "1MB");
    cluster.set("s3.access.key", "reader").set("s3.secret.key", "secret").start(2);
    cluster.set("s3.access.key", "").set("s3.secret.key", "");
    ufs = cluster.mountCountingS3("data");
    folder = cluster.mountFolder("files");
    BIG.writeTo(folder.resolve("tree/big"));
    SMALL.writeTo(folder.resolve("tree/sub/é \033+%"));
  }

  @Test
  void lsShowsMountsFoldersAndTrees() throws IOException {
    assertThat(cluster.run("fs", "ls").succeeded().out())
        .matches("- +DIR  /data/\n- +DIR  /files/\n");
    assertThat(cluster.run("fs", "ls", "-R", "file://" + folder).succeeded().out())
        .contains("3145733  /files/tree/big\n", "10  /files/tree/sub/é \\u001b+%\n");
    assertThat(json("ls", "/files/tree").findValuesAsText("path"))
        .containsExactly("/files/tree/big", "/files/tree/sub/");
  }

  @Test
  void catWritesTheBytesWithoutEtcdAndEndsQuietlyWhenThePipeCloses() throws IOException {
    Child cat =
        sandbox.start(
            "cat",
            cluster.command(
                "fs",
                "cat",
                "/files/tree/big",
                "--worker=" + cluster.worker(0).endpoint(),
                "-Dringcache.etcd.endpoints=" + sandbox.refusingEndpoint()));
    assertThat(cat.awaitExit().succeeded().err()).isEmpty();
    BIG.assertIs(Files.readAllBytes(cat.outFile()));

    Child.Exit piped = inShell("set -o pipefail; \"$RINGCACHE\" fs cat /files/tree/big | head -c1");
    assertThat(piped.succeeded().err()).isEmpty();
  }

  @Test
  void cpCopiesATreeIntoAFolder() throws IOException {
    Path copy = sandbox.folder("copy");

    Child.Exit exit = cluster.run("fs", "cp", "-R", "/files/tree", copy.toString()).succeeded();

    assertThat(exit.out()).isEqualTo("Copied 2 files, 3.0MiB.\n");
    BIG.assertIs(Files.readAllBytes(copy.resolve("tree/big")));
    SMALL.assertIs(Files.readAllBytes(copy.resolve("tree/sub/é \033+%")));
  }

  @Test
  void aCopyThatFailsOrIsStoppedLeavesNothing() {
    Path copy = sandbox.folder("broken");
    ufs.put("cut", 3 * MIB);
    ufs.inject("cut", new Fault.CutAt(2 * MIB + 1));
    assertFails("Cannot copy /data/cut", "cp", "/data/cut", copy.toString());
    assertThat(copy).isEmptyDirectory();

    ufs.put("stalled", 3 * MIB);
    Fault.StallAt stall = ufs.inject("stalled", new Fault.StallAt(2 * MIB + 1));
    Child cp = sandbox.start("cp", cluster.command("fs", "cp", "/data/stalled", copy.toString()));
    cp.await("a partial file", Waiting.USUAL_LIMIT, () -> copy.toFile().list().length == 1);
    cp.stop();
    stall.release();
    assertThat(copy).isEmptyDirectory();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aLongCopyShowsProgressOnATerminal() {
    ufs.put("slow", 4 * MIB);
    ufs.inject("slow", new Fault.Latency(Duration.ofMillis(700)));

    Child.Exit exit = inShell("script -qec '\"$RINGCACHE\" fs cp /data/slow slow' /dev/null");

    assertThat(exit.succeeded().out()).contains("Copying [", "of 4.0MiB", "Copied 1 file");
  }

  @Test
  void statLocationAndCheckCachedReadNoData() throws IOException {
    Content content = ufs.put("model", 3 * MIB + 1);

    assertThat(json("stat", "/data/model").path("etag").asText())
        .isEqualTo(CountingS3.etag(content).replace("\"", ""));
    assertThat(json("location", "/data/model").findValuesAsText("workerId"))
        .hasSize(4)
        .isSubsetOf(cluster.worker(0).id().toString(), cluster.worker(1).id().toString());
    assertThat(json("check-cached", "/data/model").path("notCached").asInt()).isOne();
    assertThat(ufs.requests())
        .noneMatch(request -> request.key().equals("model") && request.method().equals("GET"));

    cluster.run("fs", "cp", "/data/model", "model").succeeded();
    assertThat(cluster.run("fs", "check-cached", "/data/model").succeeded().out())
        .containsPattern("Fully cached +1")
        .contains("3.0MiB of 3.0MiB (100%)");
  }

  @Test
  void mistakesAreNamed() {
    assertFails("There is no file or folder", "cat", "/files/none");
    assertFails("is in no mount. There are /data, /files.", "ls", "s3://elsewhere/a");
    assertFails("add -R", "cp", "/files/tree", ".");
    assertFails("read-only", "cp", "/files/tree/big", "s3://bucket/big");
  }

  private static void assertFails(String message, String... arguments) {
    ProcessBuilder command = cluster.command("fs");
    command.command().addAll(List.of(arguments));
    Child.Exit exit = sandbox.start("fs", command).awaitExit();
    assertThat(exit.status()).isOne();
    assertThat(exit.err()).contains(message).hasLineCount(1);
  }

  private static JsonNode json(String command, String path) throws IOException {
    return new ObjectMapper()
        .readTree(cluster.run("fs", command, path, "--format", "JSON").succeeded().out());
  }

  private static Child.Exit inShell(String script) {
    ProcessBuilder command = cluster.command();
    command.environment().put("RINGCACHE", command.command().getFirst());
    command.environment().put("TERM", "xterm");
    return sandbox.start("shell", command.command("bash", "-c", script)).awaitExit();
  }
}
