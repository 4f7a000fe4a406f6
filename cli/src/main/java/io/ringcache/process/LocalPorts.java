package io.ringcache.process;

import io.ringcache.config.Keys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The ports of one run of {@code local}. Only the first worker's data port is promised. The others
 * follow from it where they are free, so that they are the same from run to run.
 */
record LocalPorts(List<Worker> workers, int coordinator, int etcdClient, int etcdPeer) {
  record Worker(int data, int web) {}

  private static final int PORTS_PER_WORKER = 10;

  static LocalPorts choose(int first, int workerCount) throws IOException {
    try (Ports ports = new Ports(Service.LOOPBACK)) {
      ports.require(first, "Stop what uses it, or give another --port.");
      List<Worker> workers = new ArrayList<>();
      for (int i = 0; i < workerCount; i++) {
        int base = first + i * PORTS_PER_WORKER;
        workers.add(new Worker(i == 0 ? first : ports.prefer(base), ports.prefer(base + 2)));
      }
      boolean usual = first == Integer.parseInt(Keys.WORKER_REST_PORT.defaultText());
      int coordinator =
          usual ? Integer.parseInt(Keys.COORDINATOR_WEB_PORT.defaultText()) : first + 3;
      // Never etcd's usual port, where a worker with no configuration would find this cluster.
      return new LocalPorts(
          List.copyOf(workers),
          ports.prefer(coordinator),
          ports.prefer(first + 4),
          ports.prefer(first + 5));
    }
  }
}
