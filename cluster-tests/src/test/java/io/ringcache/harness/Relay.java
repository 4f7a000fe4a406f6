package io.ringcache.harness;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** A TCP relay in front of a real server, to count what it sends or to cut it off. */
public final class Relay implements AutoCloseable {
  private final URI target;
  private final ServerSocket listener;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final AtomicLong bytesFromTarget = new AtomicLong();
  private volatile boolean cut;

  public Relay(URI target) {
    this.target = target;
    try {
      listener = new ServerSocket(0, 1024, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Thread.ofPlatform().daemon().start(this::accept);
  }

  public URI endpoint() {
    return Http.loopback(listener.getLocalPort());
  }

  /** Everything that the target has sent, heads included. */
  public long bytesFromTarget() {
    return bytesFromTarget.get();
  }

  /** Drops all traffic without a word, as a broken network does. */
  public void cut() {
    cut = true;
  }

  /** Lets new connections through. The old ones have lost bytes, so they are closed. */
  public void mend() {
    sockets.forEach(this::hangUp);
    cut = false;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    sockets.forEach(this::hangUp);
  }

  private void accept() {
    while (!listener.isClosed()) {
      Socket client = null;
      try {
        client = listener.accept();
        connect(client);
      } catch (IOException e) {
        if (client != null) {
          hangUp(client);
        }
      }
    }
  }

  private void connect(Socket client) throws IOException {
    Socket server = new Socket(target.getHost(), target.getPort());
    sockets.add(client);
    sockets.add(server);
    Thread.ofPlatform().daemon().start(() -> pump(client, server, new AtomicLong()));
    Thread.ofPlatform().daemon().start(() -> pump(server, client, bytesFromTarget));
  }

  private void pump(Socket from, Socket to, AtomicLong counter) {
    byte[] chunk = new byte[64 * 1024];
    try {
      to.setTcpNoDelay(true);
      InputStream in = from.getInputStream();
      for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
        if (!cut) {
          counter.addAndGet(count);
          to.getOutputStream().write(chunk, 0, count);
        }
      }
    } catch (IOException expected) {
      // One side has gone, and the other is told below.
    }
    hangUp(from);
    if (!cut) {
      hangUp(to);
    }
  }

  private void hangUp(Socket socket) {
    sockets.remove(socket);
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
