package io.ringcache.deploy;

import io.ringcache.harness.Checkout;
import io.ringcache.harness.Sandbox;
import io.ringcache.harness.Shell;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CloneDeployRun {
  @RegisterExtension final Sandbox sandbox = new Sandbox();

  @Test
  void aFreshCloneInAPathWithASpaceBuildsItselfAndServes() throws IOException {
    Path clone = sandbox.folder("my projects").resolve("ring cache");
    Shell.run("git clone --quiet \"file://$1\" \"$2\"", Checkout.root(), clone);
    ProcessBuilder local = TarballIT.local(sandbox, clone);
    local.environment().remove("RINGCACHE_RUNTIME");
    // The build fetches through whatever proxy the machine has.
    System.getenv()
        .forEach(
            (name, value) -> {
              if (name.matches("(?i).*_proxy")) {
                local.environment().put(name, value);
              }
            });

    TarballIT.assertServes(sandbox, local).stop();
  }
}
