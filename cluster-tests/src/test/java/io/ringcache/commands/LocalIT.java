package io.ringcache.commands;

import static io.ringcache.commands.Outputs.FAILED;
import static io.ringcache.commands.Outputs.assertError;
import static io.ringcache.commands.Outputs.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.ringcache.harness.Child;
import io.ringcache.harness.Content;
import io.ringcache.harness.FreePorts;
import io.ringcache.harness.Http;
import io.ringcache.harness.LocalRun;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Waiting;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code ringcache local}, as a user at a terminal runs it. */
class LocalIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void ctrlCStopsEverythingAndASecondRunIsWarm() throws IOException {
    Path tree = sandbox.folder("my tree");
    List<Content> files =
        IntStream.range(0, 20).mapToObj(i -> new Content(i, 1 + i * (128L << 10))).toList();
    for (Content file : files) {
      file.writeTo(tree.resolve("file" + file.seed()));
    }

    LocalRun first = new LocalRun(sandbox, "my tree");
    assertThat(first.process().out()).contains("ready at " + first.endpoint());
    Waiting.await("the files are cached").untilAsserted(() -> assertAllHit(first, files));
    JsonNode nodes = nodes();
    assertThat(nodes.findValuesAsText("status")).containsExactly("ONLINE", "ONLINE", "ONLINE");
    assertThat(first.interrupt().succeeded().err()).isEmpty();
    assertThat(FreePorts.isFree(first.endpoint().getPort())).isTrue();

    assertAllHit(new LocalRun(sandbox, "my tree"), files);
    assertThat(nodes().findValuesAsText("id")).isEqualTo(nodes.findValuesAsText("id"));
  }

  @Test
  void withNoSourceItServesASampleFromAPrivateState() throws IOException {
    LocalRun local = new LocalRun(sandbox, "--workers", "1");
    assertThat(get(local, "hello.txt").text()).isEqualTo("Hello from ringcache.\n");
    Path state = sandbox.folder("state").resolve("ringcache/local");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(state)))
        .isEqualTo("rwx------");
    assertError(refused(), FAILED, "Another `ringcache local`", state.toString());
  }

  @Test
  void outlivesAWorkerLeavesNoOrphanAndThenServesAnotherSource() throws IOException {
    String state = sandbox.folder("my state é").toString();
    Files.writeString(sandbox.folder("old").resolve("名前.txt"), "old");
    Files.writeString(sandbox.folder("new ü").resolve("名前.txt"), "new");

    LocalRun first = new LocalRun(sandbox, "old", "--workers", "2", "--state", state);
    List<ProcessHandle> processes = first.process().descendants();
    sandbox.own(() -> processes.forEach(ProcessHandle::destroyForcibly));
    processes.stream()
        .filter(each -> each.info().commandLine().orElse("").contains("workers/2/identity"))
        .forEach(ProcessHandle::destroyForcibly);
    Waiting.await("it tells of the loss")
        .until(() -> first.process().log().contains("worker-2 has ended"));
    assertThat(get(first, "名前.txt").text()).isEqualTo("old");
    first.process().signal("KILL");
    // A process that has ended has no command, even where nothing reaps it.
    Waiting.await("every process has ended")
        .until(() -> processes.stream().allMatch(each -> each.info().command().isEmpty()));

    LocalRun second = new LocalRun(sandbox, "new ü", "--workers", "1", "--state", state);
    assertThat(get(second, "名前.txt").text()).isEqualTo("new");
    String suggested =
        second
            .process()
            .out()
            .lines()
            .filter(l -> l.endsWith("info nodes"))
            .findAny()
            .orElseThrow();
    assertThat(suggested).contains("RINGCACHE_CONF_DIR='" + state + "/conf'");
    Child.Exit nodes =
        sandbox.start("suggested", sandbox.isolated(List.of("bash", "-c", suggested))).awaitExit();
    assertThat(nodes.succeeded().out()).containsOnlyOnce("ONLINE").doesNotContain("OFFLINE");
  }

  @Test
  void refusesAUsedPortAMissingSourceAndAFolderOfOthers() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      Child.Exit exit = LocalRun.launch(sandbox, taken.getLocalPort()).awaitExit();
      assertError(exit, FAILED, "port " + taken.getLocalPort(), "--port");
      assertThat(exit.out() + exit.err()).doesNotContain("ready");
    }
    assertError(refused("no-such-folder"), FAILED, "no-such-folder");
    Path notes = Files.writeString(sandbox.folder("home/logs").resolve("notes"), "mine");
    assertError(refused("--state", "home"), FAILED, "'logs'", "--state");
    assertThat(notes).hasContent("mine");
  }

  private Child.Exit refused(String... arguments) {
    return LocalRun.launch(sandbox, FreePorts.take(), arguments).awaitExit();
  }

  private static Http.Reply get(LocalRun local, String key) {
    return Http.get(Http.object(local.endpoint(), "/data/" + key));
  }

  private static void assertAllHit(LocalRun local, List<Content> files) {
    List<Http.Reply> replies = files.stream().map(f -> get(local, "file" + f.seed())).toList();
    for (Content file : files) {
      Http.Reply reply = replies.get((int) file.seed());
      file.assertIs(reply.body());
      assertThat(reply.header("X-Cache")).isEqualTo("HIT");
    }
  }

  /** With no conf folder named, a command finds the default state by itself. */
  private JsonNode nodes() throws IOException {
    assertThat(
            report("conf", "get", "etcd.endpoints", "--format=JSON").findValue("source").asText())
        .contains("ringcache/local/conf");
    return report("info", "nodes", "--format=JSON");
  }

  private JsonNode report(String... words) throws IOException {
    ProcessBuilder command = sandbox.ringcache(List.of(words));
    command.environment().remove("RINGCACHE_CONF_DIR");
    return json(sandbox.start(words[0], command).awaitExit());
  }
}
