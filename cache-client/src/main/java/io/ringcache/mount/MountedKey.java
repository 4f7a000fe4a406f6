package io.ringcache.mount;

/** A key, or a prefix of keys, in a mount. It is empty for the mount's root. */
public record MountedKey(Mount mount, String key) {
  /** The path in the cache: {@code /NAME/key}. */
  public String path() {
    return "/" + mount.name() + "/" + key;
  }
}
