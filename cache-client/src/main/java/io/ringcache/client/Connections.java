package io.ringcache.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.ringcache.http.Buffers;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import io.ringcache.peer.Caller;
import io.ringcache.peer.PeerDocument;
import io.ringcache.peer.Peers;
import io.ringcache.sigv4.AccessKey;
import io.ringcache.sigv4.Signer;
import io.ringcache.trust.ClientTls;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A client's event loops and connections, and the bridge from them to callers who block. */
final class Connections implements AutoCloseable {
  private static final int MAX_LOOPS = 4;

  private final EventLoopGroup loops;
  private final ByteBufAllocator allocator = Buffers.newAllocator();
  private final Peers peers;
  private final Duration timeout;

  /** Whoever may be waiting, to be woken when the client is closed. */
  private final Set<Consumer<IOException>> waiters = ConcurrentHashMap.newKeySet();

  private volatile boolean closed;

  Connections(@Nullable AccessKey key, @Nullable ClientTls tls, Duration timeout) {
    this.timeout = timeout;
    loops =
        new NioEventLoopGroup(
            Math.min(MAX_LOOPS, Runtime.getRuntime().availableProcessors()),
            new DefaultThreadFactory("ringcache-client", true));
    Caller caller = key == null ? (head, method, target, host) -> {} : signing(key);
    peers = new Peers(caller.over(tls), allocator);
  }

  private static Caller signing(AccessKey key) {
    Signer signer = new Signer(key);
    return (head, method, target, host) -> {
      int mark = target.indexOf('?');
      String path = mark < 0 ? target : target.substring(0, mark);
      String query = mark < 0 ? "" : target.substring(mark + 1);
      signer.sign(method, path, query, host, Instant.now()).forEach(head::header);
    };
  }

  Peers peers() {
    return peers;
  }

  ByteBufAllocator allocator() {
    return allocator;
  }

  Duration timeout() {
    return timeout;
  }

  EventLoop nextLoop() {
    return loops.next();
  }

  void addWaiter(Consumer<IOException> waiter) throws IOException {
    waiters.add(waiter);
    if (closed) {
      waiters.remove(waiter);
      throw closedFailure();
    }
  }

  void removeWaiter(Consumer<IOException> waiter) {
    waiters.remove(waiter);
  }

  /** Starts work on an event loop, and waits for it. */
  <T> T await(Function<EventLoop, CompletableFuture<T>> work) throws IOException {
    return await(work, timeout);
  }

  <T> T await(Function<EventLoop, CompletableFuture<T>> work, Duration limit) throws IOException {
    CompletableFuture<T> result;
    try {
      result = work.apply(nextLoop());
    } catch (RejectedExecutionException e) {
      throw closedFailure();
    }
    Consumer<IOException> waiter = result::completeExceptionally;
    addWaiter(waiter);
    try {
      return result.get(limit.toMillis(), MILLISECONDS);
    } catch (ExecutionException e) {
      throw rethrown(Objects.requireNonNull(e.getCause()));
    } catch (TimeoutException e) {
      throw timedOut();
    } catch (InterruptedException e) {
      throw interrupted();
    } finally {
      removeWaiter(waiter);
    }
  }

  CompletableFuture<PeerDocument.Response> send(
      Address worker, PeerDocument.Request request, EventLoop loop) {
    return PeerDocument.get(peers, worker.host(), worker.port(), request, loop);
  }

  /** Gets a document from one worker. */
  <T> T fetch(Address worker, String target, Function<byte[], T> parser) throws IOException {
    var request = new PeerDocument.Request(target, timeout, false);
    return Documents.parse(worker, await(loop -> send(worker, request, loop)), parser);
  }

  /** Gets a document from the first of the workers that can be reached. */
  <T> T fetchFromAny(List<Address> workers, String target, Function<byte[], T> parser)
      throws IOException {
    ReadException first = null;
    for (Address worker : workers) {
      try {
        return fetch(worker, target, parser);
      } catch (ReadException e) {
        if (e.reason() != Reason.PEER_FAILED) {
          throw e;
        }
        first = first == null ? e : first;
      }
    }
    String others = workers.size() > 1 ? "; nor did any other of " + workers + " answer" : "";
    throw new ReadException(
        Reason.PEER_FAILED, Objects.requireNonNull(first).getMessage() + others, first);
  }

  /** The same failure, with the stack of the thread that waited for it. */
  static IOException rethrown(Throwable failure) {
    return failure instanceof ReadException read
        ? new ReadException(read.reason(), String.valueOf(read.getMessage()), read)
        : new IOException(failure.getMessage(), failure);
  }

  IOException timedOut() {
    return new ReadException(
        Reason.PEER_FAILED, "The cluster sent nothing for " + timeout.toMillis() + " ms.");
  }

  static IOException interrupted() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("Interrupted while waiting for the cluster.");
  }

  static IOException closedFailure() {
    return new IOException("The cache client is closed.");
  }

  @Override
  public void close() {
    closed = true;
    waiters.forEach(waiter -> waiter.accept(closedFailure()));
    var unused = loops.shutdownGracefully(0, 1, SECONDS);
  }
}
