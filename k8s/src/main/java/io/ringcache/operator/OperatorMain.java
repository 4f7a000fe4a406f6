package io.ringcache.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.annotations.QuarkusMain;
import io.ringcache.operator.spec.InvalidSpecException;
import java.io.IOException;
import java.util.List;

/** Runs the operator, or prints a cluster's manifests without calling Kubernetes. */
@QuarkusMain
@SuppressWarnings("SystemOut") // Logging starts with Quarkus, which only the operator needs.
public final class OperatorMain {
  private static final int MAX_INPUT_BYTES = 1 << 20;
  private static final String USAGE =
      """
      Usage: ringcache-operator                        run the operator
             ringcache-operator render <cluster.yaml   print a RingCacheCluster's resources""";

  private OperatorMain() {}

  public static void main(String... arguments) {
    List<String> words = List.of(arguments);
    if (words.isEmpty()) {
      // A replaced pod keeps its name and gets a new address.
      System.setProperty("sun.net.inetaddr.ttl", "1");
      System.setProperty("sun.net.inetaddr.negative.ttl", "0");
      Quarkus.run();
    } else if (words.equals(List.of("render"))) {
      System.exit(render());
    } else if (words.contains("--help") || words.contains("-h")) {
      System.out.println(USAGE);
    } else {
      System.err.println(USAGE);
      System.exit(2);
    }
  }

  private static int render() {
    try {
      byte[] input = System.in.readNBytes(MAX_INPUT_BYTES + 1);
      if (input.length > MAX_INPUT_BYTES) {
        throw new InvalidSpecException("The input is over 1 MiB. Give one RingCacheCluster.");
      }
      System.out.writeBytes(Manifests.render(new String(input, UTF_8)).getBytes(UTF_8));
      System.out.flush();
      return 0;
    } catch (InvalidSpecException | IOException e) {
      System.err.println("ringcache-operator: " + e.getMessage());
      return 1;
    }
  }
}
