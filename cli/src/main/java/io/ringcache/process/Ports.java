package io.ringcache.process;

import io.ringcache.admin.OperationException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;

/** Chooses the ports for processes about to start. It holds them until closed, so all differ. */
final class Ports implements AutoCloseable {
  private static final int HIGHEST = 65535;

  private final String host;
  private final List<ServerSocket> held = new ArrayList<>();

  Ports(String host) {
    this.host = host;
  }

  /** Takes this very port, or fails with the cause and the cure. */
  int require(int port, String cure) {
    try {
      return hold(port);
    } catch (IOException e) {
      // The system's words are "Address already in use", and scripts wait for a line with "ready".
      String reason = String.valueOf(e.getMessage()).replace("already ", "");
      throw new OperationException(
          "Cannot listen on port %d of %s: %s. %s".formatted(port, host, reason, cure), e);
    }
  }

  /** Takes this port if it is free, and any other if not. */
  int prefer(int port) {
    try {
      return hold(port <= HIGHEST ? port : 0);
    } catch (IOException e) {
      return require(0, "Check the address.");
    }
  }

  private int hold(int port) throws IOException {
    ServerSocket socket = new ServerSocket();
    held.add(socket);
    socket.bind(new InetSocketAddress(host, port));
    return socket.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    for (ServerSocket socket : held) {
      socket.close();
    }
  }
}
