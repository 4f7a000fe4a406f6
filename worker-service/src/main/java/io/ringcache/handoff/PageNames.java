package io.ringcache.handoff;

import io.ringcache.control.handoff.v1.PageList;
import io.ringcache.control.handoff.v1.PageName;
import io.ringcache.pagestore.StoredObject;
import io.ringcache.pagestore.StoredPage;
import java.util.List;

/** Pages as calls between workers name them. */
final class PageNames {
  private PageNames() {}

  static PageList of(List<StoredPage> pages) {
    PageList.Builder list = PageList.newBuilder();
    for (StoredPage page : pages) {
      list.addPagesBuilder()
          .setLocation(page.object().location())
          .setEtag(page.object().etag())
          .setObjectSize(page.object().size())
          .setOffset(page.offset())
          .setLength(page.length());
    }
    return list.build();
  }

  static StoredObject objectOf(PageName page) {
    return StoredObject.of(page.getLocation(), page.getEtag(), page.getObjectSize());
  }
}
