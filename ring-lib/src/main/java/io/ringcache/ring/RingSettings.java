package io.ringcache.ring;

/**
 * What every process must agree on to place data alike.
 *
 * @param dynamic whether a worker leaves the ring when its lease ends
 * @param referenceCapacityBytes under {@link Provider#CAPACITY}, the capacity that earns {@code
 *     tokensPerWorker} tokens
 */
public record RingSettings(
    boolean dynamic,
    int tokensPerWorker,
    Provider provider,
    long referenceCapacityBytes,
    long stripeBytes,
    int pageBytes) {

  public static final int MAX_TOKENS_PER_WORKER = 100_000;
  public static final RingSettings DEFAULTS =
      new RingSettings(true, 2000, Provider.DEFAULT, 10L << 30, 64L << 20, 1 << 20);

  private static final long MAX_WEIGHT = 128;
  private static final long MAX_WEIGHTED_TOKENS = 1_000_000;

  public RingSettings {
    if (tokensPerWorker < 1 || tokensPerWorker > MAX_TOKENS_PER_WORKER) {
      throw new IllegalArgumentException(
          "the token count " + tokensPerWorker + " is not from 1 to " + MAX_TOKENS_PER_WORKER);
    }
    if (referenceCapacityBytes < 1) {
      throw new IllegalArgumentException(
          "the reference capacity " + referenceCapacityBytes + " is not positive");
    }
    if (pageBytes < 1 || stripeBytes < pageBytes || stripeBytes % pageBytes != 0) {
      throw new IllegalArgumentException(
          "the page size (%d bytes) does not divide the stripe size (%d bytes)"
              .formatted(pageBytes, stripeBytes));
    }
  }

  /** A worker's token count. It never depends on who else is in the ring. */
  public int tokensFor(long capacityBytes) {
    if (provider == Provider.DEFAULT) {
      return tokensPerWorker;
    }
    long tokens = Math.round((double) tokensPerWorker * capacityBytes / referenceCapacityBytes);
    return (int) Math.clamp(tokens, 1, Math.min(MAX_WEIGHT * tokensPerWorker, MAX_WEIGHTED_TOKENS));
  }

  public RingSettings withReferenceCapacity(long bytes) {
    return new RingSettings(dynamic, tokensPerWorker, provider, bytes, stripeBytes, pageBytes);
  }
}
