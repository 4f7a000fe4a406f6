package io.ringcache.operator.resources;

import io.ringcache.config.Key;
import io.ringcache.config.Keys;

/** Each pod has an address of its own, so the services keep their default ports. */
public final class Ports {
  public static final int COORDINATOR = defaultOf(Keys.COORDINATOR_WEB_PORT);
  public static final int ETCD_CLIENT = 2379;
  static final int ETCD_PEER = 2380;
  static final int S3 = defaultOf(Keys.WORKER_REST_PORT);
  static final int WORKER_WEB = defaultOf(Keys.WORKER_WEB_PORT);

  private Ports() {}

  private static int defaultOf(Key<Integer> key) {
    return Integer.parseInt(key.defaultText());
  }
}
