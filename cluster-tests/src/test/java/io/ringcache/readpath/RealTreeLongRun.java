package io.ringcache.readpath;

import static io.ringcache.readpath.Reads.MIB;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.LocalRun;
import io.ringcache.harness.Relay;
import io.ringcache.harness.Sandbox;
import io.ringcache.ufs.S3Server;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The AWS CLI and boto3 read back a Maven repository, a 5 GiB file and an empty one. */
@Timeout(value = 40, unit = TimeUnit.MINUTES)
class RealTreeLongRun {
  private static final Duration CLIENT_LIMIT = Duration.ofMinutes(15);
  private static final int MAX_FILES = 5000;

  @RegisterExtension static final Sandbox source = new Sandbox();
  @RegisterExtension final Sandbox sandbox = new Sandbox();
  private static Path tree;

  @BeforeAll
  static void makeTree() throws IOException {
    tree = source.folder("tree");
    Path repository = Path.of(System.getProperty("localRepository"));
    for (Path file : filesIn(repository).stream().limit(MAX_FILES).toList()) {
      Files.createDirectories(tree.resolve(file).getParent());
      Files.copy(repository.resolve(file), tree.resolve(file));
    }
    new Content(1, 5L * 1024 * MIB).writeTo(tree.resolve("five gigabytes.bin"));
    Files.createFile(tree.resolve("empty"));
  }

  @Test
  void fromADirectory() throws Exception {
    LocalRun local = new LocalRun(sandbox, tree.toString());
    List<URI> workers = local.endpoints();
    assertThat(workers).hasSize(3);
    assertAwsSyncs(workers.get(1));
    assertBoto3Reads(workers.get(2));
    local.interrupt();
  }

  @Test
  void fromAnS3Server() throws Exception {
    S3Server server = sandbox.own(S3Server.onDisk(sandbox.folder("s3")));
    server.createBucket("origin");
    sync(server.endpoint(), tree.toString(), "s3://origin");
    Relay relay = sandbox.own(new Relay(server.endpoint()));
    Map<String, String> options = new HashMap<>(server.mountOptions());
    options.put("ringcache.underfs.s3.endpoint", relay.endpoint().toString());
    Cluster cluster = new Cluster(sandbox).start(3);
    cluster.mount("data", "s3://origin", options);

    assertAwsSyncs(cluster.worker(0).endpoint());
    long treeBytes = filesIn(tree).stream().mapToLong(f -> tree.resolve(f).toFile().length()).sum();
    assertThat(cluster.sum(Reads.UFS_BYTES)).isEqualTo(treeBytes);

    long sentBefore = relay.bytesFromTarget();
    assertBoto3Reads(cluster.worker(1).endpoint());
    assertThat(cluster.sum(Reads.UFS_BYTES)).isEqualTo(treeBytes);
    assertThat(relay.bytesFromTarget() - sentBefore)
        .as("listings and revalidations, but no data")
        .isLessThan(2048L * MAX_FILES);
  }

  private void assertAwsSyncs(URI endpoint) throws IOException {
    Path copy = sandbox.folder("copy");
    sync(endpoint, "s3://data", copy.toString());
    assertThat(filesIn(copy)).isEqualTo(filesIn(tree));
    for (Path file : filesIn(tree)) {
      assertThat(Files.mismatch(tree.resolve(file), copy.resolve(file)))
          .as("%s", file)
          .isEqualTo(-1);
    }
    Sandbox.deleteTree(copy);
  }

  private void assertBoto3Reads(URI endpoint) throws Exception {
    Path script = Path.of(getClass().getResource("/compare_with_boto3.py").toURI());
    assertThat(run("/usr/bin/python3", script.toString(), endpoint.toString(), tree.toString()))
        .isEqualTo(filesIn(tree).size() + " objects match\n");
  }

  private void sync(URI endpoint, String from, String to) {
    // S3Proxy lists its folders as objects that have a size, which the CLI would try to download.
    run(
        "/usr/bin/aws",
        "--endpoint-url=" + endpoint,
        "s3",
        "sync",
        "--only-show-errors",
        "--exclude=*/",
        from,
        to);
  }

  private String run(String... words) {
    ProcessBuilder command = sandbox.isolated(List.of(words));
    command.environment().put("AWS_ACCESS_KEY_ID", S3Server.ACCESS_KEY);
    command.environment().put("AWS_SECRET_ACCESS_KEY", S3Server.SECRET_KEY);
    command.environment().put("AWS_DEFAULT_REGION", "us-east-1");
    return sandbox.start(words[0], command).awaitExit(CLIENT_LIMIT).succeeded().out();
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).map(folder::relativize).sorted().toList();
    }
  }
}
