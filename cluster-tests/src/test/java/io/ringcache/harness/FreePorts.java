package io.ringcache.harness;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Ports for processes to listen on. They lie below the kernel's ephemeral range, so that no
 * outgoing connection takes one while its process is being restarted.
 */
public final class FreePorts {
  private static final int FIRST = 20_000;
  private static final int COUNT = 9_000;
  private static int next = ThreadLocalRandom.current().nextInt(COUNT);

  private FreePorts() {}

  public static int take() {
    return take(1);
  }

  /** The first of this many consecutive free ports. */
  public static synchronized int take(int count) {
    int run = 0;
    for (int tries = 0; tries < COUNT; tries++) {
      next = (next + 1) % COUNT;
      run = next > 0 && isFree(FIRST + next) ? run + 1 : 0;
      if (run == count) {
        return FIRST + next - count + 1;
      }
    }
    throw new IllegalStateException("no free port from " + FIRST);
  }

  public static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException e) {
      return false;
    }
  }
}
