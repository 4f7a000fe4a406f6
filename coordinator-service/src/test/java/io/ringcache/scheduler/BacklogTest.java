package io.ringcache.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.job.v1.Checkpoint;
import io.ringcache.object.Listing;
import io.ringcache.scheduler.Backlog.Piece;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BacklogTest {
  private final Checkpoint.Builder checkpoint = Checkpoint.newBuilder();
  private final Backlog backlog = new Backlog(checkpoint);

  private static Listing.Entry file(String key, long size) {
    return new Listing.Entry(key, size, "v" + size, Instant.EPOCH);
  }

  private List<Piece> cutAll() {
    return Stream.generate(() -> backlog.cut(3, 4, false)).takeWhile(Objects::nonNull).toList();
  }

  @Test
  void piecesStayInTheirStripesAndTheCheckpointWaitsForTheEarliest() {
    backlog.add(file("a", 9));
    backlog.add(file("b", 0));
    List<Piece> pieces = cutAll();
    assertThat(pieces).extracting(Piece::end).containsExactly(3L, 4L, 7L, 8L, 9L, 0L);

    pieces.stream().skip(1).forEach(backlog::loaded);
    backlog.advance();
    assertThat(checkpoint.build()).isEqualTo(Checkpoint.newBuilder().setBytesAhead(6).build());

    backlog.loaded(pieces.getFirst());
    backlog.advance();
    assertThat(checkpoint.build())
        .isEqualTo(Checkpoint.newBuilder().setAfter("b").setFiles(2).setBytes(9).build());
  }

  @Test
  void aChangedFileIsLoadedAgainWhole() {
    backlog.add(file("a", 100));
    Piece first = backlog.cut(3, 4, false);
    Piece second = backlog.cut(3, 4, false);
    backlog.changed(second);
    assertThat(backlog.nextChanged()).isNull();
    backlog.loaded(first);
    backlog.advance();
    assertThat(checkpoint.getFiles()).isZero();

    backlog.startOver(backlog.nextChanged(), file("a", 4));
    cutAll().forEach(backlog::loaded);
    backlog.advance();

    assertThat(checkpoint.build())
        .isEqualTo(Checkpoint.newBuilder().setAfter("a").setFiles(1).setBytes(4).build());
  }

  @Test
  void theCheckpointStaysSmallHoweverManyFilesFail() {
    for (int i = 0; i < 20_000; i++) {
      backlog.add(file("k".repeat(1000) + i, 1));
      cutAll().forEach(piece -> backlog.failed(piece, "x".repeat(5000)));
      backlog.advance();
    }

    assertThat(checkpoint.getFailedFiles()).isEqualTo(20_000);
    assertThat(checkpoint.getFailuresList()).isNotEmpty();
    assertThat(checkpoint.build().getSerializedSize()).isLessThan(16_000);
  }
}
