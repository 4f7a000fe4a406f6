package io.ringcache.membership;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a process knows of its cluster.
 *
 * @param view the ring; empty, with this process's own settings, before any worker has joined
 * @param workers every registered worker, in the ring or not
 * @param mounts the mount records by name, which must not be changed
 * @param frees what workers must have dropped before they serve
 */
public record ClusterState(
    ClusterView view, List<Worker> workers, Map<String, byte[]> mounts, Frees frees) {

  static Map<String, byte[]> mountsOf(Records records) {
    SortedMap<String, byte[]> mounts = new TreeMap<>();
    records
        .under(Content.MOUNTS, Content.Mount.class)
        .forEach((name, mount) -> mounts.put(name, mount.bytes()));
    return Collections.unmodifiableSortedMap(mounts);
  }
}
