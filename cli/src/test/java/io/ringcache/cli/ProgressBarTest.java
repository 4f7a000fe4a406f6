package io.ringcache.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class ProgressBarTest {
  private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
  private long nowMillis;
  private final ProgressBar bar =
      new ProgressBar("Copying", new PrintStream(screen, false, UTF_8), () -> nowMillis * 1000_000);

  @Test
  void aQuickTransferShowsNothing() {
    bar.update(0, 100);
    nowMillis = 400;
    bar.update(100, 100);
    bar.close();

    assertThat(screen.size()).isZero();
  }

  @Test
  void aLongOneShowsItsRateAndTimeLeftAndIsThenWiped() {
    bar.update(0, 400 << 20);
    nowMillis = 25_000;
    bar.update(100 << 20, 400 << 20);
    bar.update(101 << 20, 400 << 20);
    bar.close();

    assertThat(screen.toString(UTF_8))
        .isEqualTo(
            "\rCopying [####............] 25%  100.0MiB of 400.0MiB  4.0MiB/s  1m15s left\033[K"
                + "\r\033[K");
  }

  @Test
  void bytesDoneBeforeItBeganDoNotCountTowardTheRate() {
    bar.update(1 << 20, ProgressBar.UNKNOWN_TOTAL);
    nowMillis = 1000;
    bar.update(3 << 20, ProgressBar.UNKNOWN_TOTAL);

    assertThat(screen.toString(UTF_8)).isEqualTo("\rCopying 3.0MiB  2.0MiB/s\033[K");
  }
}
