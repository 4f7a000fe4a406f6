package io.ringcache.scheduler;

import com.google.common.util.concurrent.ListenableFuture;
import io.ringcache.control.v1.Batch;
import io.ringcache.control.v1.BatchResult;
import io.ringcache.control.v1.Pass;
import io.ringcache.object.Listing;
import io.ringcache.scheduler.Backlog.Piece;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The pieces that one worker owns, waiting or in flight. */
final class Lane {
  static final int MAX_BATCH_PIECES = 128;

  /** Enough that a worker's fetching threads never wait for the next batch. */
  static final int MAX_BATCHES = 8;

  /** Only for a call that is lost without a sign: a batch that is cut off is simply sent again. */
  private static final Duration BATCH_LIMIT = Duration.ofMinutes(10);

  record Sent(List<Piece> pieces, ListenableFuture<BatchResult> call) {}

  final Link link;
  private final Pass pass;
  private final Deque<Piece> waiting = new ArrayDeque<>();
  private final List<Sent> inFlight = new ArrayList<>();

  Lane(Link link, Pass pass) {
    this.link = link;
    this.pass = pass.toBuilder().setWorkerId(link.worker().id().toString()).build();
  }

  void add(Piece piece) {
    waiting.add(piece);
  }

  List<Piece> takeWaiting() {
    List<Piece> taken = List.copyOf(waiting);
    waiting.clear();
    return taken;
  }

  List<Sent> takeEnded() {
    List<Sent> ended = new ArrayList<>();
    inFlight.removeIf(sent -> sent.call().isDone() && ended.add(sent));
    return ended;
  }

  /** Sends batches of about this many bytes, as far as the bound on those in flight allows. */
  void send(long batchBytes) {
    while (!waiting.isEmpty() && inFlight.size() < MAX_BATCHES) {
      List<Piece> pieces = new ArrayList<>();
      Batch.Builder batch = Batch.newBuilder().setPass(pass);
      long bytes = 0;
      while (!waiting.isEmpty() && pieces.size() < MAX_BATCH_PIECES && bytes < batchBytes) {
        Piece piece = waiting.remove();
        Listing.Entry file = piece.file().version();
        pieces.add(piece);
        bytes += pass.getMetadataOnly() ? 0 : piece.length();
        batch
            .addPiecesBuilder()
            .setKey(file.key())
            .setSize(file.size())
            .setEtag(file.etag())
            .setStart(piece.start())
            .setEnd(piece.end());
      }
      long pacedSeconds = pass.getBandwidth() == 0 ? 0 : MAX_BATCHES * bytes / pass.getBandwidth();
      Duration limit = BATCH_LIMIT.plusSeconds(2 * pacedSeconds);
      inFlight.add(new Sent(pieces, link.call(limit, stub -> stub.load(batch.build()))));
    }
  }
}
