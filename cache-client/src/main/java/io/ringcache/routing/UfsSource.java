package io.ringcache.routing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.ringcache.object.ByteRange;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.ReadException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads from the UFS and caches nothing. A pool thread is held only while one chunk is read, never
 * while a client is slow to take it.
 */
public final class UfsSource implements LegSource {
  private static final int CHUNK_BYTES = 256 * 1024;

  /** Stalled clients must not hold all the connections to a UFS. */
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);

  private final IoPool pool;
  private final ByteBufAllocator allocator;
  private final Origin origin;
  private final Runnable onLeg;
  private final LongConsumer onBytes;

  public UfsSource(
      IoPool pool,
      ByteBufAllocator allocator,
      Origin origin,
      Runnable onLeg,
      LongConsumer onBytes) {
    this.pool = pool;
    this.allocator = allocator;
    this.origin = origin;
    this.onLeg = onLeg;
    this.onBytes = onBytes;
  }

  /** A source for each reason, which counts its use in the fallback metrics. */
  public static Function<FallbackReason, LegSource> fallbacks(
      IoPool pool, ByteBufAllocator allocator, MeterRegistry registry, LongConsumer onBytes) {
    Map<FallbackReason, LegSource> sources = new EnumMap<>(FallbackReason.class);
    for (FallbackReason reason : FallbackReason.values()) {
      String label = reason.name().toLowerCase(Locale.ROOT);
      Counter legs =
          Counter.builder("ringcache.ufs.fallback")
              .description("Reads of a stripe or of metadata that went round the owner's cache")
              .tag("reason", label)
              .register(registry);
      ByteCounter bytes =
          new ByteCounter(
              registry,
              "ringcache.ufs.fallback.bytes",
              "Bytes read from the UFS round the owner's cache",
              "reason",
              label);
      sources.put(
          reason,
          new UfsSource(pool, allocator, Origin.FALLBACK, legs::increment, onBytes.andThen(bytes)));
    }
    return reason -> Objects.requireNonNull(sources.get(reason));
  }

  @Override
  public Transfer open(Leg leg, ReadSink sink) {
    onLeg.run();
    return new Read(leg, sink);
  }

  /** One turn on the pool: the version if it is news, and the next bytes if there are any. */
  private record Step(@Nullable Snapshot news, @Nullable ByteBuf chunk) {}

  private final class Read implements Transfer {
    private final Leg leg;
    private final ReadSink sink;

    /** The pool thread's while {@code reading}, else the event loop's. */
    private @Nullable ResumingStream stream;

    private @Nullable Future<?> pause;
    private boolean reading;
    private boolean done;

    Read(Leg leg, ReadSink sink) {
      this.leg = leg;
      this.sink = sink;
    }

    @Override
    public void resume() {
      if (done || reading) {
        return;
      }
      if (stream == null || sink.wantsData()) {
        reading = true;
        endPause();
        var unused = pool.submit(this::step).whenCompleteAsync(this::deliver, sink.loop());
      } else if (pause == null) {
        pause = sink.loop().schedule(stream::suspend, LONGEST_PAUSE.toMillis(), MILLISECONDS);
      }
    }

    private void endPause() {
      if (pause != null) {
        pause.cancel(false);
        pause = null;
      }
    }

    private Step step() throws ReadException {
      Snapshot news = null;
      if (stream == null) {
        ObjectRef object = leg.object();
        long askedAtNanos = System.nanoTime();
        if (leg.range().isEmpty()) {
          ObjectInfo info = object.mount().ufs().stat(object.key());
          return new Step(new Snapshot(object, info, askedAtNanos), null);
        }
        Snapshot pin = leg.pin();
        stream = new ResumingStream(object, leg.range(), pin == null ? null : pin.info());
        news = pin == null ? new Snapshot(object, stream.info(), askedAtNanos) : null;
      }
      return new Step(news, stream.remaining() == 0 ? null : readChunk(stream));
    }

    private ByteBuf readChunk(ResumingStream from) throws ReadException {
      int bytes = (int) Math.min(CHUNK_BYTES, from.remaining());
      ByteBuf chunk = allocator.directBuffer(bytes);
      try {
        from.readFully(chunk.nioBuffer(0, bytes));
        onBytes.accept(bytes);
        return chunk.writerIndex(bytes).retain();
      } finally {
        chunk.release();
      }
    }

    private void deliver(@Nullable Step step, @Nullable Throwable thrown) {
      if (step != null) {
        forward(step);
      }
      reading = false;
      boolean cancelled = done;
      if (!cancelled && thrown == null && stream != null && stream.remaining() > 0) {
        resume();
        return;
      }
      cancel();
      if (cancelled) {
        return;
      }
      if (thrown == null) {
        sink.end();
      } else {
        sink.fail(ReadException.from(thrown));
      }
    }

    private void forward(Step step) {
      if (!done && step.news() != null) {
        sink.head(step.news(), stream == null ? ByteRange.EMPTY : stream.range(), origin);
      }
      ByteBuf chunk = step.chunk();
      if (chunk != null && done) {
        chunk.release();
      } else if (chunk != null) {
        sink.data(chunk, chunk.readableBytes(), origin);
      }
    }

    @Override
    public void cancel() {
      done = true;
      endPause();
      if (!reading && stream != null) {
        stream.close();
        stream = null;
      }
    }
  }
}
