package io.ringcache.faults;

import io.ringcache.harness.Sandbox;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A short slice of {@link CampaignLongRun}. */
class CampaignIT {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void noFaultGivesAWrongByte() throws Exception {
    new Campaign(sandbox, 1, Trouble.portable()).run(40, 20_000);
  }
}
