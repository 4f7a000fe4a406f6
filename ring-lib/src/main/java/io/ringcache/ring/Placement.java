package io.ringcache.ring;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.UUID;

/** The hashes that place data. Changing any of them moves every cached byte of every cluster. */
public final class Placement {
  private static final Hasher64 XXH3 = Hashing.xxh3_64();
  private static final long GOLDEN_GAMMA = 0x9e3779b97f4a7c15L;

  private Placement() {}

  /** Hashes where an object lives in the UFS: endpoint, bucket and key, or an absolute path. */
  public static long locationHash(String location) {
    return XXH3.hashBytesToLong(location.getBytes(UTF_8));
  }

  /** The ring key of one stripe of an object. */
  public static long stripeHash(long locationHash, long stripe) {
    return draw(locationHash, stripe);
  }

  static long tokenSeed(UUID worker) {
    return XXH3.hashLongLongToLong(
        worker.getMostSignificantBits(), worker.getLeastSignificantBits());
  }

  /** The value at an index of the SplitMix64 sequence that starts at a seed. */
  static long draw(long seed, long index) {
    long z = seed + (index + 1) * GOLDEN_GAMMA;
    z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L;
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
    return z ^ (z >>> 31);
  }
}
