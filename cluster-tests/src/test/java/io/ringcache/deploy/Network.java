package io.ringcache.deploy;

import io.ringcache.harness.Child;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Waiting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Hosts with an address each, as network namespaces on one bridge. They have no route beyond it.
 * Each namespace lasts as long as a process of the sandbox, so nothing is left behind. Needs root.
 */
final class Network {
  /** In the range that RFC 2544 sets aside for tests. The test's own address ends in 1. */
  private static final String PREFIX = "198.18.77.";

  static final String TEST_ADDRESS = PREFIX + 1;
  private static final int HOSTS_FILE_CHARS = 8192;

  record Host(String address, Child holder) {
    /** The words that run a command on this host. */
    List<String> enter() {
      return List.of("nsenter", "--net", "--target=" + holder.pid());
    }
  }

  private final Sandbox sandbox;
  private final Child bridge;
  private final Map<String, String> addresses = new TreeMap<>(Map.of("localhost", "127.0.0.1"));
  private final Path hostsFile;
  private final Path nsswitchFile;
  private int lastAddress = 1;

  Network(Sandbox sandbox) {
    this.sandbox = sandbox;
    hostsFile = Shell.write(sandbox.folder("network").resolve("hosts"), "127.0.0.1 localhost\n");
    nsswitchFile = Shell.write(hostsFile.resolveSibling("nsswitch.conf"), "hosts: files\n");
    bridge = namespace();
    Shell.run("nsenter -n -t $1 ip link add lan up type bridge", bridge.pid());
    long own = ProcessHandle.current().pid();
    plug(own, TEST_ADDRESS);
    // The kernel frees a namespace some time after its end, and the next test needs the address.
    sandbox.own(() -> Shell.run("ip link delete rc$1", own));
  }

  /** Mounts that make a container look names up in this network alone. */
  Container resolving(Container container) {
    return container
        .mount(hostsFile, "/etc/hosts", false)
        .mount(nsswitchFile, "/etc/nsswitch.conf", false);
  }

  Path hostsFile() {
    return hostsFile;
  }

  /** A name that is given again moves to the new host. */
  synchronized Host add(String name) {
    Host host = new Host(PREFIX + ++lastAddress, namespace());
    plug(host.holder().pid(), host.address());
    Shell.run("nsenter -n -t $1 ip link set lo up", host.holder().pid());
    addresses.put(name, host.address());
    StringBuilder text = new StringBuilder();
    addresses.forEach((each, address) -> text.append(address + " " + each + "\n"));
    try {
      // In place and never shorter, because running containers have the file mounted.
      Files.writeString(
          hostsFile, text.repeat("\n", HOSTS_FILE_CHARS - text.length()), StandardOpenOption.WRITE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return host;
  }

  private Child namespace() {
    Child holder =
        sandbox.start(
            "namespace",
            new ProcessBuilder("unshare", "--net", "sh", "-c", "echo in; exec sleep 1d"));
    holder.await("it is made", Waiting.USUAL_LIMIT, () -> !holder.out().isEmpty());
    return holder;
  }

  private void plug(long pid, String address) {
    Shell.run(
        """
        nsenter -n -t $1 ip link add port$2 master lan up type veth peer name rc$2 netns $2
        nsenter -n -t $2 ip address add $3/24 dev rc$2
        nsenter -n -t $2 ip link set rc$2 up
        """,
        bridge.pid(),
        pid,
        address);
  }
}
