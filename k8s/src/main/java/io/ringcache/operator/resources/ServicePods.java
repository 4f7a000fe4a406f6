package io.ringcache.operator.resources;

import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.ringcache.config.Keys;
import io.ringcache.operator.spec.ClusterSpec;
import java.util.List;

/** What the pods of workers and coordinators have in common. */
final class ServicePods {
  static final String WEB_PORT = "web";

  private static final String FILES = "/etc/ringcache/";
  // A replaced pod keeps its name and gets a new address, which Java would take 30 s to notice.
  private static final String DNS_OPTIONS =
      "-Dsun.net.inetaddr.ttl=1 -Dsun.net.inetaddr.negative.ttl=0";

  private ServicePods() {}

  static PodDraft draft(
      Blueprint plan, String component, ClusterSpec.Scheduled scheduled, int webPort) {
    ClusterSpec spec = plan.spec();
    PodDraft draft = new PodDraft(plan.names(), component, spec, scheduled);
    draft
        .container
        .withImage(spec.imageTag().isEmpty() ? spec.image() : spec.image() + ":" + spec.imageTag())
        .withArgs(component)
        .withTerminationMessagePolicy("FallbackToLogsOnError")
        // A large cache may take minutes to open.
        .withStartupProbe(probe(spec, "started", 1, 900))
        .withLivenessProbe(probe(spec, "live", 10, 6))
        .withReadinessProbe(probe(spec, "ready", 2, 2));
    draft.port(WEB_PORT, webPort);
    if (!spec.serviceAccountName().isEmpty()) {
      draft.pod.withServiceAccountName(spec.serviceAccountName());
    }
    if (!plan.secretsVersion().isEmpty()) {
      draft.annotations.put("ringcache.io/secrets", plan.secretsVersion());
    }
    draft.mount(Volumes.scratch("tmp"), "/tmp");
    draft.set("RINGCACHE_OPTS", heapOption(scheduled.resources()) + DNS_OPTIONS);
    plan.properties().environment().forEach(draft::set);
    addAccess(draft, plan.names(), spec);
    addEtcd(draft, plan.names(), spec.etcd());
    addUfsVolumes(draft, spec.mounts());
    return draft;
  }

  private static Probe probe(ClusterSpec spec, String name, int periodSeconds, int failures) {
    return new ProbeBuilder()
        .withNewHttpGet()
        .withPath("/q/health/" + name)
        .withPort(new IntOrString(WEB_PORT))
        .withScheme(spec.tls().enabled() ? "HTTPS" : "HTTP")
        .endHttpGet()
        .withPeriodSeconds(periodSeconds)
        .withTimeoutSeconds(5)
        .withFailureThreshold(failures)
        .build();
  }

  /** Half of the limit. The rest is for buffers, and for the kernel's cache of the pages. */
  private static String heapOption(ResourceRequirements resources) {
    Quantity limit = resources.getLimits().get("memory");
    return limit == null ? "" : "-Xmx" + (limit.getNumericalAmount().longValue() >> 21) + "m ";
  }

  private static void addAccess(PodDraft draft, Names names, ClusterSpec spec) {
    String secret =
        mountSecret(draft, "secret", names.credentials(), List.of(Credentials.CLUSTER_SECRET));
    draft.set(Keys.CLUSTER_SECRET_FILE.environmentName(), secret + Credentials.CLUSTER_SECRET);
    if (spec.s3().anonymous()) {
      draft.set(Keys.S3_ANONYMOUS.environmentName(), "true");
    } else {
      draft.setFromSecret(Keys.S3_ACCESS_KEY.environmentName(), names.s3(), Credentials.ACCESS_KEY);
      draft.setFromSecret(Keys.S3_SECRET_KEY.environmentName(), names.s3(), Credentials.SECRET_KEY);
    }
    if (!spec.s3().keysSecretName().isEmpty()) {
      String keys = mountSecret(draft, "s3", spec.s3().keysSecretName(), List.of(Credentials.KEYS));
      draft.set(Keys.S3_KEYS_FILE.environmentName(), keys + Credentials.KEYS);
    }
    if (spec.tls().enabled()) {
      String tls = mountSecret(draft, "tls", spec.tls().secretName(), Credentials.IDENTITY);
      draft.set(Keys.TLS_CA_FILE.environmentName(), tls + Credentials.CA);
      draft.set(Keys.TLS_CERT_FILE.environmentName(), tls + Credentials.CERTIFICATE);
      draft.set(Keys.TLS_KEY_FILE.environmentName(), tls + Credentials.PRIVATE_KEY);
    }
  }

  private static void addEtcd(PodDraft draft, Names names, ClusterSpec.Etcd etcd) {
    ClusterSpec.ExternalEtcd external = etcd.external();
    List<String> endpoints =
        etcd.managed() ? EtcdSet.clientUrls(names, etcd) : external.endpoints();
    draft.set(Keys.ETCD_ENDPOINTS.environmentName(), String.join(",", endpoints));

    String username = Keys.ETCD_USERNAME.environmentName();
    String password = Keys.ETCD_PASSWORD.environmentName();
    if (etcd.managedWithAuth()) {
      draft.set(username, Credentials.ETCD_USER);
      draft.setFromSecret(password, names.credentials(), Credentials.ETCD_PASSWORD);
    } else if (!external.secretName().isEmpty()) {
      draft.setFromSecret(username, external.secretName(), Credentials.USERNAME);
      draft.setFromSecret(password, external.secretName(), Credentials.PASSWORD);
    }
    if (!external.tlsSecretName().isEmpty()) {
      String tls =
          mountSecret(draft, "etcd-tls", external.tlsSecretName(), Credentials.tlsKeys(external));
      draft.set(Keys.ETCD_CA_FILE.environmentName(), tls + Credentials.CA);
      if (external.clientCertificate()) {
        draft.set(Keys.ETCD_CERT_FILE.environmentName(), tls + Credentials.CERTIFICATE);
        draft.set(Keys.ETCD_KEY_FILE.environmentName(), tls + Credentials.PRIVATE_KEY);
      }
    }
  }

  /** Returns the folder of the keys' files, with a slash at its end. */
  private static String mountSecret(PodDraft draft, String name, String secret, List<String> keys) {
    draft.mountReadOnly(Volumes.secret(name, secret, keys), FILES + name);
    return FILES + name + "/";
  }

  private static void addUfsVolumes(PodDraft draft, List<ClusterSpec.Mount> mounts) {
    int count = 0;
    for (ClusterSpec.Mount mount : mounts) {
      if (mount.hasVolume()) {
        String name = "ufs-" + count++;
        draft.mountReadOnly(
            mount.claimName().isEmpty()
                ? Volumes.existingHostPath(name, mount.hostPath())
                : Volumes.readOnlyClaim(name, mount.claimName()),
            mount.ufsUri());
      }
    }
  }
}
