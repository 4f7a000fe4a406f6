package io.ringcache.handoff;

import io.micrometer.core.instrument.Counter;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.ringcache.dataport.PageAsk;
import io.ringcache.membership.Worker;
import io.ringcache.pagestore.PageStore;
import io.ringcache.pagestore.StoredObject;
import io.ringcache.peer.PeerDocument;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** Copies single pages from other workers' caches into this one's. Safe for any thread. */
final class Copier implements AutoCloseable {
  private static final Duration LIMIT = Duration.ofSeconds(30);
  private static final int TRIES_IF_DAMAGED = 2;

  enum Outcome {
    STORED,
    /** The holder has no sound copy, or the page has been freed. */
    ABSENT,
    /** A later try may succeed. */
    FAILED
  }

  private final Handoff.Parts parts;
  private final Counter movedBytes;

  // A loop of its own, so that the copying delays no client's request.
  private final EventLoopGroup loop =
      new NioEventLoopGroup(1, new DefaultThreadFactory("handoff", true));

  Copier(Handoff.Parts parts, Counter movedBytes) {
    this.parts = parts;
    this.movedBytes = movedBytes;
  }

  /**
   * Blocks.
   *
   * @param keeps see {@link PageAsk}
   * @param scratch with exactly the room for the checksum and the page
   */
  Outcome copy(Worker holder, StoredObject object, long offset, boolean keeps, ByteBuffer scratch) {
    long lastFree = parts.state().get().frees().last();
    PeerDocument.Request request =
        new PeerDocument.Request(
            new PageAsk(object, offset, lastFree, keeps).target(), LIMIT, false);
    for (int tries = 0; tries < TRIES_IF_DAMAGED; tries++) {
      int status = ask(holder, request, scratch.clear());
      if (status != 200) {
        return status == 404 ? Outcome.ABSENT : Outcome.FAILED;
      }
      if (isFreedSince(lastFree, object)) {
        return Outcome.ABSENT;
      }
      PageStore.Copy copy = store(object, offset, scratch.flip());
      if (isFreedSince(lastFree, object)) {
        // The free may have gone through the store just before the page came.
        parts.store().dropUnder(object.location() + '/', object.location());
        return Outcome.ABSENT;
      }
      if (copy != PageStore.Copy.DAMAGED) {
        return copy == PageStore.Copy.STORED ? Outcome.STORED : Outcome.FAILED;
      }
    }
    return Outcome.ABSENT;
  }

  /** The status of the answer, or 0 if none came. */
  private int ask(Worker holder, PeerDocument.Request request, ByteBuffer into) {
    try {
      return PeerDocument.getInto(parts.peers(), holder, request, into, loop.next())
          .join()
          .status();
    } catch (CompletionException unreachable) {
      return 0;
    }
  }

  private PageStore.Copy store(StoredObject object, long offset, ByteBuffer answer) {
    long checksum = answer.getLong();
    boolean isNew = !parts.store().contains(object, offset);
    PageStore.Copy copy = parts.store().putCopy(object, offset, answer.slice(), checksum);
    if (isNew && copy == PageStore.Copy.STORED) {
      movedBytes.increment(answer.remaining());
    }
    return copy;
  }

  private boolean isFreedSince(long lastFree, StoredObject object) {
    return parts.state().get().frees().after(lastFree).stream()
        .anyMatch(free -> free.covers(object.location()));
  }

  @Override
  public void close() {
    var unused = loop.shutdownGracefully(0, 1, TimeUnit.SECONDS);
  }
}
