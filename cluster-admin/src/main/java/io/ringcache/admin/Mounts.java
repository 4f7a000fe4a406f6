package io.ringcache.admin;

import io.ringcache.membership.ClusterStore;
import io.ringcache.mount.MountSpec;
import io.ringcache.object.ListQuery;
import io.ringcache.object.ReadException;
import io.ringcache.ufs.Ufs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Operations on a cluster's mounts. Those that change something return a line for the user. */
public final class Mounts {
  private final ClusterStore store;

  Mounts(ClusterStore store) {
    this.store = store;
  }

  public MountsReport list() {
    List<MountSpec> mounts = new ArrayList<>();
    Map<String, String> unreadable = new TreeMap<>();
    store
        .mounts()
        .forEach(
            (name, record) -> {
              try {
                mounts.add(MountSpec.decode(record, store.secret()));
              } catch (IllegalArgumentException e) {
                unreadable.put(name, String.valueOf(e.getMessage()));
              }
            });
    return new MountsReport(mounts, unreadable);
  }

  /** Adds a mount whose UFS can be read from here. Adding the same mount again is no error. */
  public String add(MountSpec mount) {
    // etcd is asked first, since a UFS that does not answer takes much longer to give up on.
    if (!store.mounts().containsKey(mount.name())) {
      requireReadable(mount);
      if (store.addMount(mount.name(), mount.encode(store.secret()))) {
        return "Mounted %s at /%s.".formatted(mount.ufsUri(), mount.name());
      }
    }
    if (list().mounts().contains(mount)) {
      return "%s is already mounted at /%s.".formatted(mount.ufsUri(), mount.name());
    }
    throw new OperationException(
        "/%1$s is already a mount, with another URI or other options. To change it, first run: ringcache mount remove --path /%1$s"
            .formatted(mount.name()));
  }

  /** Adds a mount, or takes the place of the one with its name, with no check of its UFS. */
  public void replace(MountSpec mount) {
    store.putMount(mount.name(), mount.encode(store.secret()));
  }

  public String remove(String name) {
    if (!store.removeMount(name)) {
      throw new OperationException(
          "There is no mount at /%s. To see the mounts, run: ringcache mount list".formatted(name));
    }
    return "Removed the mount at /%s.".formatted(name);
  }

  /** Lists one name of the UFS, which proves the address, the credentials and the bucket. */
  public static void requireReadable(MountSpec mount) {
    try (Ufs ufs = mount.openUfs()) {
      ufs.list(new ListQuery("", "/", "", "", 1));
    } catch (ReadException e) {
      String cure =
          mount.isDirectory()
              ? "Give a folder that exists and that you can read."
              : "Check the bucket, and the endpoint, region and keys (--option KEY=VALUE).";
      throw new OperationException(
          "Cannot read %s: %s%n%s".formatted(mount.ufsUri(), e.getMessage(), cure), e);
    }
  }
}
