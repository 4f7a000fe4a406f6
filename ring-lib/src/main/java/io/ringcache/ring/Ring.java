package io.ringcache.ring;

import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An immutable multi-probe consistent hash ring. A key is hashed to four probes, and the token
 * nearest to any of them, on either side, wins.
 *
 * <p>Tokens are sorted in slots 1 to n. Slot 0 repeats the last and slot n + 1 the first, so a
 * lookup needs no case for the wrap: distances are differences modulo 2^64. An index on the top
 * bits of a token holds one or two tokens a bucket, which makes a lookup constant time and lets a
 * counting sort build the ring in linear time. A token costs at most 14 bytes.
 *
 * <p>Safe for any thread. Lookups allocate nothing.
 */
public final class Ring {
  static final int PROBES = 4;
  private static final int MAX_MEMBERS = Character.MAX_VALUE;

  /** What the ring needs to know of a worker. */
  public record Member(UUID id, long capacityBytes) {}

  private final RingSettings settings;
  private final List<Member> members;
  private final int bucketShift;
  private final long[] tokens;
  private final char[] owners;
  private final int[] firstSlotOfBucket;
  private volatile double @Nullable [] shares;

  /** Builds the ring. The order of the members makes no difference. */
  public static Ring of(RingSettings settings, List<Member> members) {
    if (members.size() > MAX_MEMBERS) {
      throw new IllegalArgumentException("a ring holds at most " + MAX_MEMBERS + " workers");
    }
    List<Member> sorted = members.stream().sorted(Comparator.comparing(Member::id)).toList();
    for (int i = 1; i < sorted.size(); i++) {
      if (sorted.get(i).id().equals(sorted.get(i - 1).id())) {
        throw new IllegalArgumentException("worker " + sorted.get(i).id() + " is listed twice");
      }
    }
    return new Ring(settings, sorted);
  }

  private Ring(RingSettings settings, List<Member> members) {
    this.settings = settings;
    this.members = members;
    int count = 0;
    for (Member member : members) {
      count = Math.addExact(count, settings.tokensFor(member.capacityBytes()));
    }
    int buckets = Integer.highestOneBit(Math.max(count, 2));
    bucketShift = Long.SIZE - Integer.numberOfTrailingZeros(buckets);
    tokens = new long[count + 2];
    owners = new char[count + 2];
    firstSlotOfBucket = new int[buckets];
    scatterIntoBuckets();
    sortWithinBuckets(count);
    tokens[0] = tokens[count];
    owners[0] = owners[count];
    tokens[count + 1] = tokens[1];
    owners[count + 1] = owners[1];
  }

  // Drawing each token twice is cheaper than keeping an unsorted copy.
  private void scatterIntoBuckets() {
    for (Member member : members) {
      long seed = Placement.tokenSeed(member.id());
      for (int i = settings.tokensFor(member.capacityBytes()) - 1; i >= 0; i--) {
        firstSlotOfBucket[bucket(Placement.draw(seed, i))]++;
      }
    }
    int end = 1;
    for (int bucket = 0; bucket < firstSlotOfBucket.length; bucket++) {
      end += firstSlotOfBucket[bucket];
      firstSlotOfBucket[bucket] = end;
    }
    for (int owner = 0; owner < members.size(); owner++) {
      Member member = members.get(owner);
      long seed = Placement.tokenSeed(member.id());
      for (int i = settings.tokensFor(member.capacityBytes()) - 1; i >= 0; i--) {
        long token = Placement.draw(seed, i);
        int slot = --firstSlotOfBucket[bucket(token)];
        tokens[slot] = token;
        owners[slot] = (char) owner;
      }
    }
  }

  private void sortWithinBuckets(int count) {
    for (int next = 2; next <= count; next++) {
      long token = tokens[next];
      char owner = owners[next];
      int slot = next;
      for (; slot > 1 && tokens[slot - 1] > token; slot--) {
        tokens[slot] = tokens[slot - 1];
        owners[slot] = owners[slot - 1];
      }
      tokens[slot] = token;
      owners[slot] = owner;
    }
  }

  private int bucket(long position) {
    return (int) ((position ^ Long.MIN_VALUE) >>> bucketShift);
  }

  /** The members in the order of their UUIDs. Other methods name a member by its index here. */
  public List<Member> members() {
    return members;
  }

  public boolean isEmpty() {
    return members.isEmpty();
  }

  /** The index of the member that owns a key. The ring must not be empty. */
  public int owner(long keyHash) {
    if (tokens.length == 2) {
      throw new IllegalStateException("the ring is empty");
    }
    int last = tokens.length - 2;
    // Distances are unsigned. Adding MIN_VALUE lets them be compared as signed.
    long nearest = Long.MAX_VALUE;
    int winner = 0;
    for (int i = 0; i < PROBES; i++) {
      long probe = Placement.draw(keyHash, i);
      int slot = firstSlotOfBucket[bucket(probe)];
      while (slot <= last && tokens[slot] < probe) {
        slot++;
      }
      long ahead = tokens[slot] - probe + Long.MIN_VALUE;
      long behind = probe - tokens[slot - 1] + Long.MIN_VALUE;
      int side = behind < ahead ? slot - 1 : slot;
      long distance = Math.min(ahead, behind);
      winner = distance < nearest ? side : winner;
      nearest = Math.min(nearest, distance);
    }
    return owners[winner];
  }

  /** The exact fraction of all keys that a member owns. The first call sorts the ring's gaps. */
  public double share(int member) {
    double[] known = shares;
    if (known == null) {
      known = Shares.of(tokens, owners, members.size());
      shares = known;
    }
    return known[member];
  }

  /** The fraction that a member would own in a perfect ring. */
  public double fairShare(int member) {
    return weight(members.get(member)) / totalWeight();
  }

  /** The largest share divided by its fair share; 1 for an empty ring. */
  public double imbalance() {
    double total = totalWeight();
    double worst = 1;
    for (int i = 0; i < members.size(); i++) {
      worst = Math.max(worst, share(i) * total / weight(members.get(i)));
    }
    return worst;
  }

  private double totalWeight() {
    return members.stream().mapToDouble(this::weight).sum();
  }

  private double weight(Member member) {
    return settings.provider() == Provider.CAPACITY ? Math.max(1, member.capacityBytes()) : 1;
  }
}
