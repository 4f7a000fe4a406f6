package io.ringcache.ufs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** A folder's names in UTF-8 byte order, packed so that a million of them are two heap objects. */
final class SortedNames {
  private final byte[] text;
  private final int[] offsets;

  /** Sorts {@code names}, which are in UTF-8, in place. */
  SortedNames(List<byte[]> names) {
    names.sort(Arrays::compareUnsigned);
    offsets = new int[names.size() + 1];
    for (int i = 0; i < names.size(); i++) {
      offsets[i + 1] = Math.addExact(offsets[i], names.get(i).length);
    }
    text = new byte[offsets[names.size()]];
    for (int i = 0; i < names.size(); i++) {
      System.arraycopy(names.get(i), 0, text, offsets[i], names.get(i).length);
    }
  }

  int size() {
    return offsets.length - 1;
  }

  long heapBytes() {
    return text.length + (long) Integer.BYTES * offsets.length;
  }

  String get(int index) {
    return new String(text, offsets[index], offsets[index + 1] - offsets[index], UTF_8);
  }

  boolean contains(String name) {
    int index = firstFrom(name);
    return index < size() && get(index).equals(name);
  }

  /** The index of the first name that is not less than {@code bound}. */
  int firstFrom(String bound) {
    return first(i -> Utf8Order.compare(get(i), bound) >= 0);
  }

  /** The index of the first name that is past all those that start with {@code prefix}. */
  int firstPast(String prefix) {
    return first(i -> Utf8Order.compare(get(i), prefix) > 0 && !get(i).startsWith(prefix));
  }

  private int first(IntPredicate reached) {
    int low = 0;
    int high = size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (reached.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
