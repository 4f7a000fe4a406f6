package io.ringcache.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ringcache.harness.Checkout;
import io.ringcache.harness.Child;
import io.ringcache.harness.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the recipes of docs/clients.md, on a directory mount and on an S3 mount. */
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class ClientsLongRun {
  private static final List<String> BUCKETS = List.of("files", "lake");
  private static final Path RESOURCES =
      Checkout.root().resolve("cluster-tests/src/test/resources/clients");
  private static final String JAVA =
      "\"$JAVA_HOME/bin/java\" -XX:TieredStopAtLevel=1 -cp \"$LIBRARIES\"";

  @RegisterExtension static final Sandbox sandbox = new Sandbox();
  private static AwkwardTree tree;
  private static int runs;

  private String libraries = "";

  @BeforeAll
  static void startServers() throws IOException {
    // Large enough for clients to fetch it in several ranges.
    tree = new AwkwardTree(sandbox, 18_000_000);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      value = {
        "AWS CLI | aws",
        "rclone | rclone",
        "s3cmd | s3cmd",
        "s5cmd | s5cmd",
        "By path, with rclone mount | rclone fusermount",
        "By path, with s3fs | s3fs fusermount"
      })
  void programs(String heading, String needed) throws IOException {
    assumeTrue(succeeds("hash " + needed), needed + " must be installed");
    assertCopies(recipe(heading));
  }

  @Test
  void boto3() throws IOException {
    assertCopies(pythonWith("boto3") + " " + saved("recipe.py", recipe("boto3")));
  }

  @Test
  void javaSdk() throws IOException {
    libraries = System.getProperty("java.class.path");
    assertCopies(JAVA + " " + saved("Copy.java", recipe("AWS SDK for Java")));
  }

  @Test
  void hadoop() throws IOException {
    Path conf = sandbox.folder("hadoop");
    Files.writeString(conf.resolve("core-site.xml"), "<configuration/>");
    libraries = conf + ":" + resolve("s3a.xml");
    String command = "hadoop() { shift; " + JAVA + " org.apache.hadoop.fs.FsShell \"$@\"; }\n";
    assertCopies(command + recipe("Hadoop S3A"));
  }

  @Test
  void trino() throws IOException {
    assumeTrue(Runtime.version().feature() >= 24, "Trino needs JDK 24");
    libraries = resolve("trino.xml");
    String catalog = saved("catalog.properties", recipe("Trino"));
    assertCopies(JAVA + " '" + RESOURCES.resolve("TrinoCopy.java") + "' " + catalog);
  }

  @Test
  void pyTorch() throws IOException {
    String check =
        "\nassert all(open(os.environ['TREE'] + '/' + k, 'rb').read() == v for k, v in epoch.items())";
    String command =
        pythonWith("torch, boto3") + " " + saved("epoch.py", recipe("PyTorch") + check);
    List<Path> files = filesIn(tree.folder);
    long bytes =
        files.stream().mapToLong(file -> tree.folder.resolve(file).toFile().length()).sum();
    for (String bucket : BUCKETS) {
      assertThat(run(command, bucket).succeeded().out())
          .isEqualTo(files.size() + " " + bytes + "\n");
    }
  }

  @Test
  void parquet() throws IOException {
    String python = pythonWith("pyarrow.parquet");
    Path table = sandbox.folder("parquet").resolve("table.parquet");
    String write =
        """
        import os, sys, pyarrow, pyarrow.parquet
        rows = range(100_000)
        table = pyarrow.table({"id": rows, "noise": [os.urandom(100) for _ in rows]})
        pyarrow.parquet.write_table(table, sys.argv[1], row_group_size=10_000)
        """;
    run(python + " " + saved("write.py", write) + " '" + table + "'", "").succeeded();
    tree.put("table.parquet", Files.readAllBytes(table));
    String query = python + " " + saved("query.py", recipe("Parquet, with PyArrow"));

    for (String bucket : BUCKETS) {
      long before = tree.cluster.sum("ringcache_read_bytes_total");
      assertThat(run(query, bucket).succeeded().out()).isEqualTo("499500\n");
      assertThat(tree.cluster.sum("ringcache_read_bytes_total") - before)
          .isBetween(1L, Files.size(table) / 10);
    }
  }

  private void assertCopies(String script) throws IOException {
    for (String bucket : BUCKETS) {
      run(script, bucket).succeeded();
      Path copy = sandbox.folder("run" + runs + "/copy");
      assertThat(filesIn(copy)).as(bucket).isEqualTo(filesIn(tree.folder));
      for (Path file : filesIn(copy)) {
        assertThat(Files.mismatch(tree.folder.resolve(file), copy.resolve(file)))
            .as("%s of %s", file, bucket)
            .isEqualTo(-1);
      }
      Sandbox.deleteTree(copy);
    }
  }

  private Child.Exit run(String script, String bucket) {
    Path folder = sandbox.folder("run" + ++runs);
    ProcessBuilder command = sandbox.isolated(List.of("bash", "-eo", "pipefail", "-c", script));
    Map<String, String> environment = command.directory(folder.toFile()).environment();
    environment.put("HOME", folder.toString());
    environment.put("ENDPOINT", tree.endpoint().toString());
    environment.put("BUCKET", bucket);
    environment.put("AWS_ACCESS_KEY_ID", AwkwardTree.READER.id());
    environment.put("AWS_SECRET_ACCESS_KEY", AwkwardTree.READER.secret());
    environment.put("AWS_DEFAULT_REGION", "us-east-1");
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("LIBRARIES", libraries);
    environment.put("TREE", tree.folder.toString());
    environment.merge("PATH", "/usr/bin", (path, system) -> system + ":" + path);
    return sandbox.start("client", command).awaitExit(Duration.ofMinutes(5));
  }

  private boolean succeeds(String script) {
    return run(script, "").status() == 0;
  }

  /** The first on the PATH that has the modules. */
  private String pythonWith(String modules) {
    String search =
        "for p in $(type -ap python3); do $p -c 'import %s' && echo $p && break; done"
            .formatted(modules);
    String found = run(search, "").out().strip();
    assumeTrue(!found.isEmpty(), "a Python must have " + modules);
    return found;
  }

  private static String resolve(String pom) throws IOException {
    Path classPath = sandbox.folder("maven").resolve(pom + ".classpath");
    var maven =
        new ProcessBuilder(
            Checkout.root().resolve("mvnw").toString(),
            "--batch-mode",
            "--file=" + RESOURCES.resolve(pom),
            "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
            "-Dmdep.outputFile=" + classPath);
    sandbox.start("maven", maven).awaitExit(Duration.ofMinutes(10)).succeeded();
    return Files.readString(classPath);
  }

  private static String recipe(String heading) throws IOException {
    Matcher block =
        Pattern.compile("(?s)\n## " + Pattern.quote(heading) + "\n.*?```\\w+\n(.*?)```")
            .matcher(Files.readString(Checkout.root().resolve("docs/clients.md")));
    assertThat(block.find()).as(heading).isTrue();
    return block.group(1);
  }

  /** Returns the file's path, quoted for a shell. */
  private static String saved(String name, String text) throws IOException {
    return "'" + Files.writeString(sandbox.folder("recipes").resolve(name), text) + "'";
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).map(folder::relativize).sorted().toList();
    }
  }
}
