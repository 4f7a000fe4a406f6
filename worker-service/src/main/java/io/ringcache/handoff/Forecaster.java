package io.ringcache.handoff;

import io.ringcache.control.handoff.v1.PageFlags;
import io.ringcache.control.handoff.v1.PageList;
import io.ringcache.control.handoff.v1.WorkerForecast;
import io.ringcache.membership.ClusterView;
import io.ringcache.membership.Worker;
import io.ringcache.pagestore.PageStore;
import io.ringcache.pagestore.StoredPage;
import java.io.IOException;
import java.util.List;

/** The pass that a ring would bring, with nothing moved. For one use, on one thread. */
final class Forecaster {
  private final Handoff.Parts parts;
  private final ClusterView future;
  private final WorkerForecast.Builder forecast = WorkerForecast.newBuilder();

  Forecaster(Handoff.Parts parts, ClusterView future) {
    this.parts = parts;
    this.future = future;
  }

  /** Blocks. */
  WorkerForecast forecast() throws IOException {
    try (Owners owners = new Owners(parts.control())) {
      new Strays(
              future,
              parts.self(),
              Long.MAX_VALUE,
              page -> forecast.setStayingBytes(forecast.getStayingBytes() + page.length()),
              (owner, pages) -> countOutgoing(owners, owner, pages))
          .walk(parts.store(), () -> true);
    }
    return forecast.setUsableBytes(parts.store().usableBytes()).build();
  }

  private boolean countOutgoing(Owners owners, Worker owner, List<StoredPage> pages) {
    long bytes = Strays.bytesOf(pages);
    if (owner.isOnline()) {
      PageFlags held = owners.call(owner, stub -> stub.compare(PageNames.of(pages)));
      for (int i = 0; i < pages.size(); i++) {
        bytes -= held.getFlags(i) ? pages.get(i).length() : 0;
      }
    }
    String id = owner.id().toString();
    forecast.putOutgoingBytes(id, forecast.getOutgoingBytesOrDefault(id, 0) + bytes);
    return true;
  }

  /** The other side of that: which of the pages a store has. */
  static PageFlags compare(PageStore store, PageList list) {
    PageFlags.Builder held = PageFlags.newBuilder();
    list.getPagesList()
        .forEach(page -> held.addFlags(store.contains(PageNames.objectOf(page), page.getOffset())));
    return held.build();
  }
}
