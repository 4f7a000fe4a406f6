package io.ringcache.fill;

import io.ringcache.metadata.KnownObject;
import io.ringcache.metadata.MetadataCache;
import io.ringcache.object.ByteRange;
import io.ringcache.object.ReadException;
import io.ringcache.pagestore.PageStore;
import io.ringcache.ring.Placement;
import io.ringcache.routing.IoPool;
import io.ringcache.routing.ObjectRef;
import io.ringcache.routing.ResumingStream;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Asks the UFS which version of an object is current, once for all who want to know.
 *
 * <p>If the first page that the reader wants is not held in any version, here or by a neighbour,
 * the question is the GET of that page, so a cold object costs one round trip. Its pages are
 * claimed before anyone learns the version, so nobody fetches them again.
 */
final class Lookups {
  /** The current version, and the pages that came or are coming with it. */
  record Answer(KnownObject object, ByteRange fetched) {}

  private final PageStore store;
  private final MetadataCache metadata;
  private final Fills fills;
  private final IoPool pool;
  private final LongConsumer onBytes;
  private final Map<ObjectRef, Question> unanswered = new ConcurrentHashMap<>();

  Lookups(PageStore store, MetadataCache metadata, Fills fills, IoPool pool, LongConsumer onBytes) {
    this.store = store;
    this.metadata = metadata;
    this.fills = fills;
    this.pool = pool;
    this.onBytes = onBytes;
  }

  CompletableFuture<Answer> ask(
      ObjectRef object, ByteRange wanted, boolean revalidate, Geometry geometry) {
    Question question = new Question(object, geometry.pageBytes());
    Question earlier = unanswered.putIfAbsent(object, question);
    if (earlier != null && !revalidate && metadata.isFresh(object, earlier.askedAtNanos)) {
      return earlier.answer;
    }
    // Another question may have been answered since the caller found nothing fresh.
    KnownObject known = revalidate ? null : metadata.fresh(object);
    if (known != null) {
      question.answer(known, ByteRange.EMPTY);
      return question.answer;
    }
    ByteRange pages = earlier == null ? absentPages(object, wanted, geometry) : ByteRange.EMPTY;
    var unused =
        pool.submit(() -> pages.isEmpty() ? question.stat() : question.get(pages))
            .whenComplete((stored, thrown) -> question.end(thrown));
    return question.answer;
  }

  private ByteRange absentPages(ObjectRef object, ByteRange wanted, Geometry geometry) {
    if (wanted.isEmpty() || !fills.storeTakesPages()) {
      return ByteRange.EMPTY;
    }
    ByteRange pages = geometry.pagesOf(wanted);
    long limit = Math.min(pages.end(), pages.start() + geometry.fetchBytes());
    String location = object.location();
    long locationHash = Placement.locationHash(location);
    long end = pages.start();
    while (end < limit
        && !fills.isComingInAnyVersion(object, end)
        && !store.containsAnyVersion(location, end)
        && !fills.mayBorrow(locationHash, end)) {
      end += geometry.pageBytes();
    }
    return pages.before(end);
  }

  private final class Question {
    final long askedAtNanos = System.nanoTime();
    final CompletableFuture<Answer> answer = new CompletableFuture<>();
    private final ObjectRef object;
    private final int pageBytes;
    private Fills.@Nullable Fetch fetch;

    Question(ObjectRef object, int pageBytes) {
      this.object = object;
      this.pageBytes = pageBytes;
    }

    boolean stat() throws ReadException {
      answer(
          new KnownObject(object, object.mount().ufs().stat(object.key()), askedAtNanos),
          ByteRange.EMPTY);
      return false;
    }

    boolean get(ByteRange pages) throws ReadException {
      try (ResumingStream stream = new ResumingStream(object, pages, null)) {
        KnownObject known = new KnownObject(object, stream.info(), askedAtNanos);
        ByteRange storable = known.info().cacheable() ? stream.range() : ByteRange.EMPTY;
        fetch = fills.claim(known, storable, pageBytes, onBytes);
        answer(known, fetch.range);
        return !fetch.range.isEmpty() && fetch.storeFrom(stream);
      }
    }

    void answer(KnownObject known, ByteRange fetched) {
      metadata.remember(known);
      unanswered.remove(object, this);
      answer.complete(new Answer(known, fetched));
    }

    void end(@Nullable Throwable thrown) {
      if (fetch != null) {
        fetch.end(thrown);
      }
      if (thrown != null) {
        ReadException failure = ReadException.from(thrown);
        if (failure.reason().voidsMetadata()) {
          metadata.forget(object);
        }
        unanswered.remove(object, this);
        answer.completeExceptionally(failure);
      }
    }
  }
}
