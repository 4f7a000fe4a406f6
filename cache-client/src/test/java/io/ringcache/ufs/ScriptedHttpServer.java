package io.ringcache.ufs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ServerSocketFactory;

/** Answers requests with the given bytes, in turn, however wrong they are. The last one repeats. */
final class ScriptedHttpServer implements AutoCloseable {
  /** Writes a response. Closing the stream cuts the connection. */
  interface Answer {
    void write(OutputStream out) throws IOException;
  }

  private final ServerSocket listener;
  private final List<List<String>> requests = new CopyOnWriteArrayList<>();
  private final List<Socket> connections = new CopyOnWriteArrayList<>();
  private final AtomicInteger next = new AtomicInteger();
  private volatile List<Answer> script = List.of();

  ScriptedHttpServer(ServerSocketFactory sockets) throws IOException {
    listener = sockets.createServerSocket(0, 1024, InetAddress.getLoopbackAddress());
    Thread.ofPlatform().daemon().start(this::accept);
  }

  /** A response with a correct Content-Length, unless the headers bring their own framing. */
  static Answer answer(int status, String body, String... headers) {
    StringBuilder text = new StringBuilder("HTTP/1.1 " + status + " Scripted\r\n");
    for (String header : headers) {
      text.append(header).append("\r\n");
    }
    if (text.indexOf("Content-Length") < 0 && text.indexOf("Transfer-Encoding") < 0) {
      text.append("Content-Length: ").append(body.length()).append("\r\n");
    }
    return out -> out.write((text + "\r\n" + body).getBytes(ISO_8859_1));
  }

  static Answer thenCut(Answer answer) {
    return out -> {
      answer.write(out);
      out.close();
    };
  }

  void script(Answer... answers) {
    script = List.of(answers);
    next.set(0);
    requests.clear();
  }

  int port() {
    return listener.getLocalPort();
  }

  /** The lines of each request's head, since the last script was set. */
  List<List<String>> requests() {
    return requests;
  }

  int connections() {
    return connections.size();
  }

  private void accept() {
    try {
      while (true) {
        Socket connection = listener.accept();
        connections.add(connection);
        Thread.ofPlatform().daemon().start(() -> serve(connection));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void serve(Socket connection) {
    try (connection) {
      var in = new BufferedReader(new InputStreamReader(connection.getInputStream(), ISO_8859_1));
      List<String> head = new ArrayList<>();
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        if (line.isEmpty()) {
          requests.add(List.copyOf(head));
          head.clear();
          int turn = Math.min(next.getAndIncrement(), script.size() - 1);
          script.get(turn).write(connection.getOutputStream());
        } else {
          head.add(line);
        }
      }
    } catch (IOException cut) {
      // Either side may cut a connection; that is what is being tested.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket connection : connections) {
      connection.close();
    }
  }
}
