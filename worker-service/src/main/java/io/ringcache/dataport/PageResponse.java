package io.ringcache.dataport;

import com.google.common.primitives.Longs;
import io.ringcache.fill.LocalSource;
import io.ringcache.fill.Neighbours;
import io.ringcache.fill.PageChunk;
import io.ringcache.http.HeaderName;
import io.ringcache.object.ReadException;
import io.ringcache.object.ReadException.Reason;
import io.ringcache.pagestore.Page;
import org.jspecify.annotations.Nullable;

/** Answers a {@link PageAsk}. */
final class PageResponse {
  private final Exchange exchange;
  private final PageAsk ask;
  private final Requests.Backend backend;

  PageResponse(Exchange exchange, PageAsk ask, Requests.Backend backend) {
    this.exchange = exchange;
    this.ask = ask;
    this.backend = backend;
  }

  void start() throws ReadException {
    LocalSource.Resources resources = backend.resources();
    if (!resources.frees().hasApplied(ask.lastFree(), ask.object().location())) {
      throw new ReadException(Reason.PEER_FAILED, "This worker has a free still to apply.");
    }
    Page page = resources.store().get(ask.object(), ask.offset());
    if (page == null) {
      sayAbsent();
    } else if (page.isReady()) {
      send(page);
    } else {
      var unused =
          resources
              .diskPool()
              .submit(page::prepare)
              .whenCompleteAsync(
                  (sound, thrown) -> prepared(page, thrown == null && sound, thrown),
                  exchange.connection.loop());
    }
  }

  private void prepared(Page page, boolean sound, @Nullable Throwable thrown) {
    if (sound && !exchange.isCancelled()) {
      send(page);
      return;
    }
    page.release();
    if (thrown == null) {
      sayAbsent();
    } else {
      exchange.fail(ReadException.from(thrown));
    }
  }

  private void sayAbsent() {
    exchange.begin(404).header(HeaderName.CONTENT_LENGTH, 0);
    exchange.finish();
  }

  private void send(Page page) {
    int length = page.length();
    exchange.begin(200).header(HeaderName.CONTENT_LENGTH, Neighbours.CHECKSUM_BYTES + length);
    byte[] head =
        exchange.connection.response.endLine().raw(Longs.toByteArray(page.checksum())).takeBytes();
    exchange.connection.sendPage(head, new PageChunk(page, 0, length), length);
    Neighbours neighbours = backend.cache().neighbours();
    if (ask.keeps() && neighbours != null) {
      neighbours.gave(ask.object(), ask.offset(), length);
    }
    exchange.finishBody();
  }
}
