package io.ringcache.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringcache.harness.Checkout;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Shell;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each test builds a copy of the product without one safeguard, and the campaign must see it. */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class PlantedFaultsLongRun {
  private static final String STORE = "worker-service/src/main/java/io/ringcache/pagestore/";
  private static final String WRONG_BYTE = "is not that of";

  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void noVersionInThePageKey() {
    plant("worker", STORE + "StoredObject.java", "digest(etag.getBytes(UTF_8))", "digest()");
    assertCampaignFinds(WRONG_BYTE);
  }

  @Test
  void noChecksum() {
    plant("worker", STORE + "PageStore.java", "if (segment.matchesChecksum(record))", "if (true)");
    assertCampaignFinds(WRONG_BYTE);
  }

  @Test
  void noFencing() {
    plant(
        "coordinator",
        "ring-lib/src/main/java/io/ringcache/membership/JobRecords.java",
        "commit(ifAt(id, revision).put(",
        "store.etcd.commit(store.etcd.transaction().put(");
    assertCampaignFinds("a job changed after its end");
  }

  private void plant(String program, String file, String safeguard, String instead) {
    Path copy = sandbox.folder("checkout");
    Shell.run(
        "cd \"$1\"; git ls-files -z | xargs -0 cp -PR --parents -t \"$2\" target/bin",
        Checkout.root(),
        copy);
    String source = Shell.read(copy.resolve(file));
    assertThat(source).containsOnlyOnce(safeguard);
    Shell.write(copy.resolve(file), source.replace(safeguard, instead));
    // The other programs count as current, and the launcher builds a missing jar by itself.
    Shell.run("cd \"$1\"; rm target/bin/ringcache-$2*; touch target/bin/*", copy, program);
    if (Checkout.runsNative()) {
      Shell.run("\"$1/src-native/build\" --quick $2", copy, program);
    }
    sandbox.useLauncher(copy.resolve("bin/ringcache"));
  }

  private void assertCampaignFinds(String violation) {
    assertThatThrownBy(() -> new Campaign(sandbox, 1, Trouble.portable()).run(500, 0))
        .hasMessageContaining(violation);
  }
}
