package io.ringcache.faults;

import io.ringcache.harness.Sandbox;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code -Dseed}, {@code -Dfaults}, {@code -Dreads} and {@code -Dtroubles} choose another run. */
@Timeout(value = 12, unit = TimeUnit.HOURS)
class CampaignLongRun {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void noFaultGivesAWrongByte() throws Exception {
    Set<Trouble> troubles = Trouble.matching(System.getProperty("troubles", ".*"));
    new Campaign(sandbox, Long.getLong("seed", new Random().nextInt(1_000_000)), troubles)
        .run(Integer.getInteger("faults", 1000), Long.getLong("reads", 10_000_000));
  }
}
