package io.ringcache.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.harness.Checkout;
import io.ringcache.harness.Cluster;
import io.ringcache.harness.Sandbox;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Follows docs/java-client.md, with its own command, dependency and program. */
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class OutsideProjectLongRun {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void aProjectWithOnlyTheClientRunsTheExample() throws IOException {
    List<String> install = List.of(block("sh").strip().split(" "));
    maven(copyOfTheCheckout(), install.subList(1, install.size()));
    Path project = sandbox.folder("project");
    Files.writeString(
        project.resolve("pom.xml"),
        """
      <project>
        <modelVersion>4.0.0</modelVersion>
        <groupId>example</groupId>
        <artifactId>example</artifactId>
        <version>1</version>
        <properties><maven.compiler.release>21</maven.compiler.release></properties>
        <dependencies>%s</dependencies>
      </project>
      """
            .formatted(block("xml")));
    Files.writeString(
        sandbox.folder("project/src/main/java").resolve("Example.java"), block("java"));
    maven(
        project,
        List.of(
            "compile",
            "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
            "-Dmdep.outputFile=classpath"));

    Cluster cluster = new Cluster(sandbox).start(2);
    Files.writeString(cluster.mountFolder("data").resolve("a.txt"), "hello, ring");
    List<String> java =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            project.resolve("target/classes")
                + File.pathSeparator
                + Files.readString(project.resolve("classpath")),
            "Example",
            cluster.worker(0).endpoint().getAuthority(),
            "/data");

    assertThat(sandbox.start("example", sandbox.isolated(java)).awaitExit().succeeded().out())
        .isEqualTo("/data/a.txt has 11 bytes\nand ends with ring\n");
  }

  private static String block(String language) throws IOException {
    Matcher block =
        Pattern.compile("(?s)```" + language + "\n(.*?)```")
            .matcher(Files.readString(Checkout.root().resolve("docs/java-client.md")));
    assertThat(block.find()).isTrue();
    return block.group(1);
  }

  /** A build in the checkout itself would change the classes that these tests run on. */
  private Path copyOfTheCheckout() throws IOException {
    Path copy = sandbox.folder("checkout");
    try (Stream<Path> all = Files.walk(Checkout.root())) {
      for (Path file : all.filter(Files::isRegularFile).map(Checkout.root()::relativize).toList()) {
        if (!file.toString().matches("(.*/)?(target|\\.git)(/.*)?")) {
          Files.createDirectories(copy.resolve(file).getParent());
          Files.copy(Checkout.root().resolve(file), copy.resolve(file));
        }
      }
    }
    return copy;
  }

  /** Installs into the sandbox, and only reads the user's repository. */
  private void maven(Path folder, List<String> arguments) {
    String usual = System.getProperty("user.home") + "/.m2/repository";
    List<String> words = new ArrayList<>(arguments);
    words.addFirst(Checkout.root().resolve("mvnw").toString());
    words.add("--batch-mode");
    words.add("--file=" + folder.resolve("pom.xml"));
    words.add("-Dmaven.repo.local=" + sandbox.folder("repository"));
    words.add("-Dmaven.repo.local.tail=" + System.getProperty("localRepository", usual));
    sandbox
        .start("maven", new ProcessBuilder(words).directory(folder.toFile()))
        .awaitExit(Duration.ofMinutes(9))
        .succeeded();
  }
}
