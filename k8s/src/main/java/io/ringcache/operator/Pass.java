package io.ringcache.operator;

import static io.ringcache.operator.StatusDraft.MOUNTED;
import static io.ringcache.operator.StatusDraft.PROGRESSING;
import static io.ringcache.operator.StatusDraft.READY;
import static io.ringcache.operator.StatusDraft.VALID;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.readiness.Readiness;
import io.ringcache.config.Keys;
import io.ringcache.operator.change.Departures;
import io.ringcache.operator.change.FixedSettings;
import io.ringcache.operator.change.Fleet;
import io.ringcache.operator.change.Registration;
import io.ringcache.operator.remote.CoordinatorApi;
import io.ringcache.operator.remote.EtcdAuth;
import io.ringcache.operator.remote.RemoteException;
import io.ringcache.operator.resources.Blueprint;
import io.ringcache.operator.resources.Credentials;
import io.ringcache.operator.resources.Names;
import io.ringcache.operator.resources.Ports;
import io.ringcache.operator.spec.ClusterSpec;
import io.ringcache.operator.spec.InvalidSpecException;
import io.ringcache.trust.ApiToken;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * One pass over one cluster. It waits for nothing: it takes the steps that are possible now, and
 * the next pass starts again from what it finds. Every check comes before the first change to a
 * pod.
 */
final class Pass {
  private record Pair(HasMetadata wanted, Optional<HasMetadata> live) {}

  private final Owned owned;
  private final Names names;
  private final StatusDraft status;
  private final ClusterSpec spec;
  private final Blueprint plan;
  private final Secrets secrets;
  private final Workers workers;
  private final List<Pair> support = new ArrayList<>();
  private boolean mayShrink;
  private Set<String> arriving = Set.of();

  /**
   * @throws InvalidSpecException if the cluster cannot be made to match the spec
   */
  Pass(Owned owned, ClusterSpec spec, StatusDraft status) {
    this.owned = owned;
    this.spec = spec;
    this.status = status;
    names = owned.names();
    secrets = new Secrets(owned);
    Blueprint checked = Blueprint.of(names, spec);
    boolean running = !owned.sets(Names.COORDINATOR).isEmpty();
    plan = checked.withSecretsVersion(secrets.prepare(spec, running));
    workers = new Workers(owned, plan.workerSets());
    for (HasMetadata wanted : plan.support()) {
      Optional<HasMetadata> live = owned.find(wanted);
      if (wanted instanceof StatefulSet set && live.isPresent()) {
        FixedSettings.checkClaims((StatefulSet) live.get(), set);
      }
      support.add(new Pair(wanted, live));
    }
  }

  void run() {
    status.wants(spec.workerCount());
    status.set(VALID, true, "Accepted", String.join(" ", plan.properties().settings().warnings()));
    support.forEach(pair -> owned.apply(pair.wanted(), pair.live()));
    String obstacle = "";
    try {
      secureEtcd();
      withCoordinator();
    } catch (RemoteException e) {
      obstacle = String.valueOf(e.getMessage());
      if (!status.holds(READY)) {
        status.set(READY, false, "Waiting", obstacle);
      }
    }
    // A pod that a drain waits for may need the new template to start.
    boolean mayRoll = status.departures.isEmpty() || !arriving.isEmpty();
    reportProgress(workers.converge(mayShrink, mayRoll), obstacle);
  }

  private void secureEtcd() throws RemoteException {
    if (!spec.etcd().managedWithAuth()) {
      return;
    }
    String host = names.host(Names.ETCD, readyPod(Names.ETCD));
    if (EtcdAuth.enable(
        URI.create("http://" + host + ":" + Ports.ETCD_CLIENT),
        secrets.text(names.credentials(), Credentials.ETCD_ROOT_PASSWORD),
        secrets.text(names.credentials(), Credentials.ETCD_PASSWORD))) {
      owned.log("Turned on etcd's authentication");
    }
  }

  private void withCoordinator() throws RemoteException {
    String cluster = plan.properties().settings().get(Keys.CLUSTER_NAME);
    String token = new ApiToken(secrets.clusterSecret(), cluster).value();
    Optional<byte[]> authorities =
        Optional.of(spec.tls())
            .filter(ClusterSpec.Tls::enabled)
            .map(tls -> secrets.bytes(tls.secretName(), Credentials.CA));
    try (CoordinatorApi api =
        new CoordinatorApi(names, readyPod(Names.COORDINATOR), token, authorities)) {
      List<Registration> ring = api.workers();
      int online = (int) ring.stream().filter(Registration::isOnline).count();
      status.saw(online, api.imbalance());

      List<String> faults =
          new MountSync(owned, secrets, api).converge(spec.mounts(), status.mounts);
      status.set(
          MOUNTED,
          faults.isEmpty(),
          faults.isEmpty() ? "Mounted" : "Refused",
          String.join(" ", faults));
      String count = "%d of %d workers are online.".formatted(online, spec.workerCount());
      if (online < spec.workerCount()) {
        status.set(READY, false, "WorkersMissing", count);
      } else if (faults.isEmpty()) {
        status.set(READY, true, "Serving", count);
      } else {
        status.set(READY, false, "MountRefused", faults.getFirst());
      }
      depart(api, ring);
    }
  }

  private void depart(CoordinatorApi api, List<Registration> ring) throws RemoteException {
    Departures step =
        Departures.plan(workers.fleet(), ring, status.departures, spec.drain(), status.now());
    for (String id : step.toCancel()) {
      api.cancelDrain(id);
      owned.log("Cancelled the drain of the worker " + id);
    }
    for (String id : step.toDeregister()) {
      api.deregister(id);
      owned.log("Deregistered the stopped worker " + id);
    }
    if (!step.pending().isEmpty()) {
      status.departures = step.pending();
      arriving = step.arriving();
      if (!step.toDrain().isEmpty()) {
        api.startDrains(step.toDrain(), step.nobodyStays());
        owned.log("Draining the workers " + step.toDrain());
      }
      return;
    }
    step.toReplace().forEach(workers::replace);
    status.departures = List.of();
    mayShrink = true;
  }

  private void reportProgress(List<String> rolling, String obstacle) {
    Fleet fleet = workers.fleet();
    Set<String> leaving = new TreeSet<>(fleet.surplus());
    leaving.addAll(fleet.toReplace());
    if (!leaving.isEmpty()) {
      String wait = arriving.isEmpty() ? "" : ", after the start of " + String.join(", ", arriving);
      String message = "Draining " + String.join(", ", leaving) + wait + ". " + obstacle;
      status.set(PROGRESSING, true, "Draining", message.strip());
    } else if (!rolling.isEmpty()) {
      status.set(PROGRESSING, true, "Rolling", "Updating " + String.join(", ", rolling) + ".");
    } else if (!fleet.wanted().equals(fleet.replicas())) {
      status.set(PROGRESSING, true, "Growing", "Adding workers.");
    } else {
      status.set(PROGRESSING, false, "Settled", "");
    }
  }

  private String readyPod(String component) throws RemoteException {
    return owned.pods(component).stream()
        .filter(pod -> !pod.isMarkedForDeletion() && Readiness.isPodReady(pod))
        .map(pod -> pod.getMetadata().getName())
        .findFirst()
        .orElseThrow(() -> new RemoteException("No pod of " + names.of(component) + " is ready."));
  }
}
