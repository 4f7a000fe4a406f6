package io.ringcache.ring;

import java.util.Arrays;

/**
 * Exact shares, from the gaps between tokens.
 *
 * <p>Take the ring's length as 1. Each half of a gap belongs to the token at its end. Let S(d) be
 * the chance that one probe is farther than d from every token: the sum of max(0, h - d) over all
 * half-gaps h. With k probes, the winning one lands in a given half-gap h with probability equal to
 * the integral of k S(d)^(k-1) from 0 to h. Between two consecutive half-gap lengths S falls in a
 * straight line whose slope is the number m of longer half-gaps, so that stretch adds (S(from)^k -
 * S(to)^k) / m.
 */
final class Shares {
  private Shares() {}

  /** Takes the ring's arrays, with their repeated first and last slots. */
  static double[] of(long[] tokens, char[] owners, int members) {
    if (members == 1) {
      return new double[] {1};
    }
    int gaps = tokens.length - 2;
    double[] halves = new double[gaps];
    Arrays.setAll(halves, gap -> halfGap(tokens, gap));
    Arrays.sort(halves);

    double[] winChance = new double[gaps];
    double farther = 1;
    double reached = 0;
    double chance = 0;
    for (int i = 0; i < gaps; i++) {
      double longer = 2.0 * (gaps - i);
      double next = farther - longer * (halves[i] - reached);
      chance += (Math.pow(farther, Ring.PROBES) - Math.pow(next, Ring.PROBES)) / longer;
      winChance[i] = chance;
      farther = next;
      reached = halves[i];
    }

    double[] shares = new double[members];
    for (int gap = 0; gap < gaps; gap++) {
      double eachSide = winChance[Arrays.binarySearch(halves, halfGap(tokens, gap))];
      shares[owners[gap]] += eachSide;
      shares[owners[gap + 1]] += eachSide;
    }
    return shares;
  }

  private static double halfGap(long[] tokens, int gap) {
    return ((tokens[gap + 1] - tokens[gap]) >>> 1) * 0x1p-64;
  }
}
