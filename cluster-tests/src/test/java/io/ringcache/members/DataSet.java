package io.ringcache.members;

import io.ringcache.harness.Cluster;
import io.ringcache.harness.Content;
import io.ringcache.harness.CountingS3;
import io.ringcache.harness.Http;
import io.ringcache.harness.Service;
import java.util.ArrayList;
import java.util.List;

/** Small objects in a counting UFS, which have been read once. */
final class DataSet {
  final CountingS3 ufs;
  private final List<Content> contents = new ArrayList<>();

  DataSet(Cluster cluster, int objects) {
    ufs = cluster.mountCountingS3("data");
    for (int i = 0; i < objects; i++) {
      contents.add(ufs.put("object" + i, 5000));
    }
    Service reader = cluster.runningWorkers().getFirst();
    readThrough(reader);
    readThrough(reader);
    ufs.resetCounts();
  }

  /** Reads and checks every object, and returns each one's {@code X-Cache}. */
  List<String> readThrough(Service worker) {
    List<String> origins = new ArrayList<>();
    for (int i = 0; i < contents.size(); i++) {
      Http.Reply reply = worker.get("/data/object" + i);
      contents.get(i).assertIs(reply.body());
      origins.add(reply.header("X-Cache"));
    }
    return origins;
  }
}
