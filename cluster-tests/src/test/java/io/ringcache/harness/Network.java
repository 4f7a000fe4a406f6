package io.ringcache.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Hosts with an address each, as network namespaces on one bridge. They have no route beyond it.
 * Each namespace lasts as long as a process of the sandbox, so nothing is left behind. Needs root.
 */
public final class Network {
  /** In the range that RFC 2544 sets aside for tests. The test's own address ends in 1. */
  private static final String PREFIX = "198.18.77.";

  public static final String TEST_ADDRESS = PREFIX + 1;
  private static final int HOSTS_FILE_CHARS = 8192;

  public record Host(String address, Child holder) {
    /** The words that run a command in this host's network. */
    public List<String> enter() {
      return List.of("nsenter", "--net", "--target=" + holder.pid());
    }

    /** Makes the command run on this host, with its mounts too. */
    public ProcessBuilder place(ProcessBuilder command) {
      command.command().addAll(0, List.of("nsenter", "--net", "--mount", "--target=" + pid()));
      return command;
    }

    /** Runs a short bash script on this host. What it mounts, only this host sees. */
    public void run(String script, Object argument) {
      Shell.run("nsenter -n -m -t $1 bash -euc \"$2\" - \"$3\"", pid(), script, argument);
    }

    /** The test's way to a file of this host. */
    public Path view(Path path) {
      return Path.of("/proc/" + pid() + "/root" + path);
    }

    /** Silently drops the packets from those hosts that meet a condition of nftables. */
    public void dropFrom(List<Host> others, String condition) {
      drop("input", "ip saddr " + addresses(others) + " " + condition);
    }

    /** Silently drops all packets between this host and those. */
    public void cutFrom(List<Host> others) {
      dropFrom(others, "");
      drop("output", "ip daddr " + addresses(others));
    }

    public void mend() {
      run("nft delete table $1", "cut");
    }

    private void drop(String hook, String packets) {
      run(
          "nft -f - <<<\"$1\"",
          "table cut { chain %s { type filter hook %s priority 0; %s drop; }; }"
              .formatted(hook, hook, packets));
    }

    private static String addresses(List<Host> hosts) {
      return hosts.stream().map(Host::address).collect(Collectors.joining(", ", "{ ", " }"));
    }

    private long pid() {
      return holder.pid();
    }
  }

  private final Sandbox sandbox;
  private final Child bridge;
  private final Map<String, String> addresses = new TreeMap<>(Map.of("localhost", "127.0.0.1"));
  private final Path hostsFile;
  private final Path nsswitchFile;
  private int lastAddress = 1;

  public Network(Sandbox sandbox) {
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

  /** With {@link #hostsFile}, it makes a container look names up in this network alone. */
  public Path nsswitchFile() {
    return nsswitchFile;
  }

  public Path hostsFile() {
    return hostsFile;
  }

  /** A name that is given again moves to the new host. */
  public synchronized Host add(String name) {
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
            new ProcessBuilder(
                "unshare", "--net", "--mount", "sh", "-c", "echo in; exec sleep 1d"));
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
