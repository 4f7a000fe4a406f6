package io.ringcache.fill;

import io.ringcache.metadata.KnownObject;
import io.ringcache.object.ByteRange;
import io.ringcache.object.ReadException;
import io.ringcache.pagestore.Page;
import io.ringcache.pagestore.PageStore;
import io.ringcache.routing.Leg;
import io.ringcache.routing.LegSource;
import io.ringcache.routing.Origin;
import io.ringcache.routing.ReadSink;
import io.ringcache.routing.Snapshot;
import io.ringcache.routing.Transfer;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One leg from this worker's cache, on its sink's event loop.
 *
 * <p>It ends where hits give way to misses or misses to hits, so that one origin is true of all its
 * bytes. A hit never leaves the event loop. Anything that would block is awaited, and the read then
 * looks in the store again.
 */
final class LocalRead implements Transfer {
  /** A page that keeps vanishing or failing its check is read round the store instead. */
  private static final int MAX_TRIES_PER_PAGE = 3;

  /** About what a socket takes at a time. */
  private static final int MAX_JOINED_BYTES = 4 << 20;

  private final LocalSource source;
  private final PageStore store;
  private final Geometry geometry;
  private final Leg leg;
  private final ReadSink sink;

  private @Nullable KnownObject object;
  private Origin origin = Origin.CACHE;
  private long position;
  private long end;

  /** Every page before this has been asked for. */
  private long requestedEnd;

  private int tries;
  private @Nullable Transfer passThrough;

  /** It is sending, or awaiting something that will resume it. */
  private boolean busy;

  private boolean done;

  LocalRead(LocalSource source, Geometry geometry, Leg leg, ReadSink sink) {
    this.source = source;
    this.store = source.resources.store();
    this.geometry = geometry;
    this.leg = leg;
    this.sink = sink;
  }

  @Override
  public void resume() {
    if (done || busy) {
      return;
    }
    if (passThrough != null) {
      passThrough.resume();
    } else if (object == null) {
      identify();
    } else {
      sendPages(object);
    }
  }

  @Override
  public void cancel() {
    done = true;
    if (passThrough != null) {
      passThrough.cancel();
    }
  }

  private void identify() {
    Snapshot known = leg.pin();
    if (known == null && !leg.revalidate()) {
      known = source.resources.metadata().fresh(leg.object());
    }
    if (known != null) {
      begin(KnownObject.of(known), ByteRange.EMPTY, Origin.CACHE);
      resume();
    } else {
      await(
          source.lookups.ask(leg.object(), leg.range(), leg.revalidate(), geometry),
          answer -> begin(answer.object(), answer.fetched(), Origin.MISS));
    }
  }

  /** Decides how far the leg goes and what it counts as. */
  private void begin(KnownObject known, ByteRange justFetched, Origin metadataOrigin) {
    object = known;
    ByteRange range = leg.range().before(known.info().size());
    position = range.start();
    end = range.end();
    requestedEnd = geometry.pageStart(position);
    if (range.isEmpty()) {
      origin = metadataOrigin;
    } else if (!known.info().cacheable()) {
      origin = Origin.MISS;
    } else {
      boolean hit = isHit(known, requestedEnd, justFetched);
      long next = requestedEnd + geometry.pageBytes();
      while (next < end && isHit(known, next, justFetched) == hit) {
        next += geometry.pageBytes();
      }
      end = Math.min(end, next);
      origin = hit ? Origin.CACHE : Origin.MISS;
    }
    range = range.before(end);
    sink.head(known, range, origin);
    if (done || range.isEmpty() || origin == Origin.CACHE) {
      return;
    }
    if (known.info().cacheable()) {
      requestAhead(known);
      source.readAhead.missed(known, geometry.pagesOf(range), geometry);
    } else {
      passThrough(known, source.uncached);
    }
  }

  private boolean isHit(KnownObject known, long offset, ByteRange justFetched) {
    return (offset < justFetched.start() || offset >= justFetched.end())
        && store.contains(known.stored(), offset)
        && !source.readAhead.isUnread(known, offset);
  }

  private void sendPages(KnownObject known) {
    while (!done && !busy && passThrough == null) {
      if (position == end) {
        done = true;
        sink.end();
        return;
      }
      if (!sink.wantsData()) {
        return;
      }
      long offset = geometry.pageStart(position);
      Page page = store.get(known.stored(), offset);
      if (page == null) {
        fetch(known, offset);
      } else if (page.length() != Math.min(geometry.pageBytes(), known.info().size() - offset)) {
        // Stored under another page size. It cannot be replaced, and will be evicted in time.
        page.release();
        passThrough(known, source.diskFallback);
      } else if (page.isReady()) {
        send(known, page, offset);
      } else {
        prepare(known, page, offset);
      }
    }
    resume();
  }

  private void send(KnownObject known, Page page, long offset) {
    if (origin == Origin.CACHE) {
      joinFollowing(known, page, offset);
    }
    int from = (int) (position - offset);
    int length = (int) Math.min(page.length() - from, end - position);
    position += length;
    tries = 0;
    Origin pageOrigin = origin;
    if (origin == Origin.MISS) {
      pageOrigin = source.fills.wasBorrowed(known, offset) ? Origin.PEER : origin;
      source.readAhead.markRead(known, offset);
      requestAhead(known);
    }
    busy = true;
    sink.data(new PageChunk(page, from, length), length, pageOrigin);
    busy = false;
  }

  private void joinFollowing(KnownObject known, Page page, long offset) {
    long limit = Math.min(end, offset + MAX_JOINED_BYTES);
    for (long next = offset + geometry.pageBytes(); next < limit; next += geometry.pageBytes()) {
      int length = (int) Math.min(geometry.pageBytes(), known.info().size() - next);
      if (!page.join(known.stored(), next, length)) {
        return;
      }
    }
  }

  /** Keeps a window of fetches going. Beyond the next one, they yield to other readers'. */
  private void requestAhead(KnownObject known) {
    long limit = geometry.pagesOf(new ByteRange(position, end)).end();
    requestedEnd = Math.max(requestedEnd, geometry.pageStart(position));
    while (requestedEnd < limit
        && requestedEnd + geometry.fetchBytes()
            <= geometry.pageStart(position) + geometry.windowBytes()
        && (requestedEnd <= position || source.resources.ufsPool().hasSpareThreads())
        && source.fills.storeTakesPages()) {
      long start = requestedEnd;
      requestedEnd = Math.min(limit, start + geometry.fetchBytes());
      request(known, new ByteRange(start, requestedEnd));
    }
  }

  private void request(KnownObject known, ByteRange pages) {
    source.fills.start(known, pages, geometry.pageBytes(), source.resources.ufsBytes().miss());
  }

  private void fetch(KnownObject known, long offset) {
    CompletableFuture<Boolean> arrival = source.fills.arrival(known, offset);
    if (arrival == null) {
      if (tries++ == MAX_TRIES_PER_PAGE || !source.fills.storeTakesPages()) {
        passThrough(known, source.diskFallback);
        return;
      }
      ByteRange rest = geometry.pagesOf(new ByteRange(position, end));
      arrival =
          source.fills.demand(
              known,
              rest.before(offset + geometry.fetchBytes()),
              geometry.pageBytes(),
              source.resources.ufsBytes().miss());
    }
    await(arrival, stored -> {});
  }

  private void prepare(KnownObject known, Page page, long offset) {
    busy = true;
    var unused =
        source
            .resources
            .diskPool()
            .submit(page::prepare)
            .whenCompleteAsync(
                (sound, thrown) -> {
                  busy = false;
                  if (!done && thrown == null && sound) {
                    send(known, page, offset);
                  } else {
                    page.release();
                    // A damaged page has been dropped, so the next look finds a miss.
                    origin = Origin.MISS;
                  }
                  failOrResume(thrown);
                },
                sink.loop());
  }

  private void passThrough(KnownObject known, LegSource ufs) {
    passThrough = ufs.open(Leg.pinned(known, new ByteRange(position, end)), sink);
  }

  private <T> void await(CompletableFuture<T> future, Consumer<T> then) {
    busy = true;
    var unused =
        future.whenCompleteAsync(
            (result, thrown) -> {
              busy = false;
              if (!done && thrown == null) {
                then.accept(result);
              }
              failOrResume(thrown);
            },
            sink.loop());
  }

  private void failOrResume(@Nullable Throwable thrown) {
    if (thrown == null) {
      resume();
    } else if (!done) {
      done = true;
      sink.fail(ReadException.from(thrown));
    }
  }
}
