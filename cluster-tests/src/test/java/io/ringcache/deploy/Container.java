package io.ringcache.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import io.ringcache.harness.Checkout;
import io.ringcache.harness.Child;
import io.ringcache.harness.Network;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Shell;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * An image's files, run with its entry point and environment on a read-only root. It has a mount
 * namespace, and no cgroup, seccomp profile or PID namespace. {@code k8s/test} unpacks the images.
 */
final class Container {
  private static final Path SCRIPT =
      Checkout.root().resolve("cluster-tests/src/test/resources/deploy/container.sh");

  final Map<String, String> environment = new LinkedHashMap<>();
  private final Sandbox sandbox;
  private final Path root;
  private final JsonNode process;
  private final List<String> mounts = new ArrayList<>();
  private List<String> enter = List.of();
  private long user;

  Container(Sandbox sandbox, String image) {
    this.sandbox = sandbox;
    Path bundle = Checkout.root().resolve("target/images").resolve(image);
    process = Kube.parse(Shell.read(bundle.resolve("config.json"))).path("process");
    user = process.at("/user/uid").asLong();
    for (String variable : Kube.texts(process.path("env"))) {
      environment.put(variable.split("=", 2)[0], variable.split("=", 2)[1]);
    }
    environment.put("AWS_EC2_METADATA_DISABLED", "true");
    // Its own tree, for its mount points. The files are links where the file system allows.
    root = sandbox.folder("containers").resolve(UUID.randomUUID().toString());
    Shell.run(
        "cp -al \"$1\" \"$2\" 2>/dev/null || cp -aT \"$1\" \"$2\"", bundle.resolve("rootfs"), root);
  }

  Container as(long uid) {
    user = uid;
    return this;
  }

  Container on(Network.Host host) {
    enter = host.enter();
    return this;
  }

  Container mount(Path source, String target, boolean writable) {
    mounts.addAll(List.of(writable ? "rw" : "ro", source.toString(), target));
    return this;
  }

  List<String> entrypoint() {
    return Kube.texts(process.path("args"));
  }

  /** As {@code docker run IMAGE ARGUMENTS}. */
  Child run(String... arguments) {
    List<String> command = new ArrayList<>(entrypoint());
    command.addAll(List.of(arguments));
    return exec(String.join(" ", arguments), command);
  }

  /** As {@code kubectl exec}: the same files and environment, and no entry point. */
  Child exec(String name, List<String> command) {
    List<String> words = new ArrayList<>(enter);
    words.addAll(List.of("unshare", "--mount", "bash", SCRIPT.toString(), root.toString()));
    words.addAll(List.of(Long.toString(user), process.path("cwd").asText()));
    words.addAll(mounts);
    words.add("--");
    environment.forEach((variable, value) -> words.add(variable + "=" + value));
    words.add("--");
    words.addAll(command);
    return sandbox.start(name, new ProcessBuilder(words));
  }
}
