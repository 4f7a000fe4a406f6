package io.ringcache.insight;

import com.google.common.util.concurrent.RateLimiter;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.ringcache.admin.Table;
import io.ringcache.mount.MountSpec;
import io.ringcache.object.ByteRange;
import io.ringcache.object.ListQuery;
import io.ringcache.object.Listing;
import io.ringcache.object.ObjectInfo;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import io.ringcache.routing.IoPool;
import io.ringcache.ufs.Ufs;
import io.ringcache.ufs.UfsStream;
import java.nio.ByteBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts the calls to every UFS and their failures, and logs a failing one now and then. */
public final class UfsMetrics {
  private static final Logger LOG = LoggerFactory.getLogger(UfsMetrics.class);
  private static final double WARNINGS_PER_SECOND = 1.0 / 60;

  private final Counter stats;
  private final Counter reads;
  private final Counter listings;
  private final Map<Reason, Counter> errors;

  public UfsMetrics(MeterRegistry meters) {
    stats = requests(meters, "stat");
    reads = requests(meters, "read");
    listings = requests(meters, "list");
    errors =
        Map.of(
            Reason.DENIED,
            errors(meters, "denied"),
            Reason.THROTTLED,
            errors(meters, "throttled"),
            Reason.UFS_FAILED,
            errors(meters, "failed"));
  }

  private static Counter requests(MeterRegistry meters, String operation) {
    return Counter.builder("ringcache.ufs.requests")
        .description("Calls to the UFS, each with its retries")
        .tag("operation", operation)
        .register(meters);
  }

  private static Counter errors(MeterRegistry meters, String reason) {
    return Counter.builder("ringcache.ufs.errors")
        .description("Calls to the UFS that failed, and bodies that broke off")
        .tag("reason", reason)
        .register(meters);
  }

  public Ufs open(MountSpec mount) {
    return new Metered(mount.name(), mount.openUfs());
  }

  private final class Metered implements Ufs {
    private final String mount;
    private final Ufs ufs;
    private final RateLimiter warnings = RateLimiter.create(WARNINGS_PER_SECOND);

    Metered(String mount, Ufs ufs) {
      this.mount = mount;
      this.ufs = ufs;
    }

    @Override
    public ObjectInfo stat(String key) throws ReadException {
      return count(stats, () -> ufs.stat(key));
    }

    @Override
    public UfsStream open(String key, ByteRange range, @Nullable ObjectInfo pin)
        throws ReadException {
      return new Body(count(reads, () -> ufs.open(key, range, pin)));
    }

    @Override
    public Listing list(ListQuery query) throws ReadException {
      return count(listings, () -> ufs.list(query));
    }

    @Override
    public void close() {
      ufs.close();
    }

    private <T> T count(Counter requests, IoPool.Call<T> call) throws ReadException {
      requests.increment();
      try {
        return call.call();
      } catch (ReadException failure) {
        throw noted(failure);
      }
    }

    private ReadException noted(ReadException failure) {
      Counter counter = errors.get(failure.reason());
      if (counter != null) {
        counter.increment();
        if (warnings.tryAcquire()) {
          LOG.warn(
              "The UFS of /{} failed (logged once a minute at most): {}",
              mount,
              Table.printable(String.valueOf(failure.getMessage())));
        }
      }
      return failure;
    }

    private final class Body implements UfsStream {
      private final UfsStream stream;

      Body(UfsStream stream) {
        this.stream = stream;
      }

      @Override
      public ObjectInfo info() {
        return stream.info();
      }

      @Override
      public ByteRange range() {
        return stream.range();
      }

      @Override
      public void readFully(ByteBuffer target) throws ReadException {
        try {
          stream.readFully(target);
        } catch (ReadException failure) {
          throw noted(failure);
        }
      }

      @Override
      public void close() {
        stream.close();
      }
    }
  }
}
