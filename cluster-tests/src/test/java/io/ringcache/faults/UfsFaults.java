package io.ringcache.faults;

import io.ringcache.harness.Fault;
import java.util.List;
import java.util.Random;

/** Spoils the UFS's answers for one object in sixteen. */
record UfsFaults(Scene scene, Random details) {
  Cure inject(Trouble trouble) {
    Fault fault =
        switch (trouble) {
          case UFS_500 -> new Fault.Status(500, "InternalError");
          case UFS_503 -> new Fault.Status(503, "SlowDown");
          case UFS_STALL -> new Fault.StallAt(details.nextInt(4000));
          case UFS_SHORT_BODY -> new Fault.CutAt(details.nextInt(4000));
          case UFS_IGNORES_RANGE -> new Fault.IgnoreRange();
          case UFS_IGNORES_CONDITION -> new Fault.IgnoreCondition();
          default -> throw new IllegalArgumentException(trouble.name());
        };
    List<History> victims =
        scene.objects.stream().filter(object -> details.nextInt(16) == 0).toList();
    for (History object : victims) {
      object.ufsFaults.begin();
      scene.ufs.inject(object.key, fault);
    }
    return () -> {
      victims.forEach(object -> scene.ufs.heal(object.key));
      if (fault instanceof Fault.StallAt stall) {
        stall.release();
      }
      victims.forEach(object -> object.ufsFaults.end());
    };
  }
}
