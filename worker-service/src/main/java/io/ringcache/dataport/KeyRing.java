package io.ringcache.dataport;

import com.google.common.base.Splitter;
import io.ringcache.mount.MountSpec;
import io.ringcache.sigv4.AccessKey;
import io.ringcache.sigv4.Verifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The S3 keys at one moment, and what each may read.
 *
 * @param problems one for each line that was left out. None quotes its line, which holds a secret.
 */
record KeyRing(Verifier verifier, Map<String, Grant> grants, List<String> problems) {
  private static final Splitter WORDS = Splitter.on(Pattern.compile("\\s+")).limit(3);

  /**
   * A bad line is left out, so that a typing error does not keep a revoked key alive.
   *
   * @param unlimited keys that may read every mount
   * @param file lines of {@code ACCESS_KEY SECRET_KEY MOUNT,MOUNT}, where {@code *} is every mount
   */
  static KeyRing of(List<AccessKey> unlimited, String file) {
    List<AccessKey> keys = new ArrayList<>(unlimited);
    Map<String, Grant> grants = new HashMap<>();
    unlimited.forEach(key -> grants.put(key.id(), Grant.ALL));
    List<String> problems = new ArrayList<>();
    List<String> lines = file.lines().map(String::strip).toList();
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).isEmpty() || lines.get(i).startsWith("#")) {
        continue;
      }
      try {
        List<String> words = WORDS.splitToList(lines.get(i));
        if (words.size() < 3) {
          throw new IllegalArgumentException("expected an access key, a secret key and mounts");
        }
        AccessKey key = new AccessKey(words.get(0), words.get(1));
        if (grants.putIfAbsent(key.id(), grant(words.get(2))) != null) {
          throw new IllegalArgumentException("its access key is in use already");
        }
        keys.add(key);
      } catch (IllegalArgumentException e) {
        problems.add("line " + (i + 1) + ": " + e.getMessage());
      }
    }
    return new KeyRing(new Verifier(keys), grants, problems);
  }

  private static Grant grant(String mounts) {
    try {
      // Only a comma joins names, so that the words of a comment are not taken for mounts.
      return mounts.equals("*")
          ? Grant.ALL
          : new Grant(
              Splitter.on(',')
                  .trimResults()
                  .splitToStream(mounts)
                  .map(MountSpec::nameOf)
                  .collect(Collectors.toSet()));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("expected * or mounts' names joined by commas", e);
    }
  }
}
