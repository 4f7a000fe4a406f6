package io.ringcache.operator.resources;

import static java.util.stream.Collectors.joining;

import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPort;
import io.ringcache.config.Values;
import io.ringcache.operator.spec.ClusterSpec;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The managed etcd: a fixed set of members, each with a claim. */
public final class EtcdSet {
  private static final String DATA = "/var/lib/etcd";

  private EtcdSet() {}

  public static List<String> clientUrls(Names names, ClusterSpec.Etcd etcd) {
    return pods(names, etcd).map(pod -> url(names, pod, Ports.ETCD_CLIENT)).toList();
  }

  static StatefulSet of(Names names, ClusterSpec spec) {
    ClusterSpec.Etcd etcd = spec.etcd();
    PodDraft draft = new PodDraft(names, Names.ETCD, spec, etcd);
    String members =
        pods(names, etcd)
            .map(pod -> pod + "=" + url(names, pod, Ports.ETCD_PEER))
            .collect(joining(","));
    // Only readiness asks for a quorum: a restart would not bring one back.
    ProbeBuilder listening =
        new ProbeBuilder().withNewTcpSocket().withNewPort("peer").endTcpSocket();
    draft
        .container
        .withImage(etcd.image())
        .withCommand("etcd")
        .withArgs(
            "--name=" + PodDraft.POD_NAME,
            "--data-dir=" + DATA + "/data",
            "--listen-client-urls=http://0.0.0.0:" + Ports.ETCD_CLIENT,
            "--advertise-client-urls=" + url(names, PodDraft.POD_NAME, Ports.ETCD_CLIENT),
            "--listen-peer-urls=http://0.0.0.0:" + Ports.ETCD_PEER,
            "--initial-advertise-peer-urls=" + url(names, PodDraft.POD_NAME, Ports.ETCD_PEER),
            "--initial-cluster=" + members,
            "--initial-cluster-token=" + names.namespace() + "." + names.cluster(),
            "--auto-compaction-retention=1h")
        .withStartupProbe(listening.withPeriodSeconds(1).withFailureThreshold(300).build())
        .withLivenessProbe(listening.withPeriodSeconds(10).withFailureThreshold(6).build())
        .withNewReadinessProbe()
        .withNewHttpGet()
        .withPath("/health")
        .withNewPort("client")
        .endHttpGet()
        .withPeriodSeconds(5)
        .withTimeoutSeconds(5)
        .endReadinessProbe();
    draft.port("client", Ports.ETCD_CLIENT);
    draft.port("peer", Ports.ETCD_PEER);
    draft.mountClaim("data", Values.size(etcd.size()), etcd.storageClass(), DATA);
    return draft.toStatefulSet(names.of(Names.ETCD), etcd.replicaCount());
  }

  /** etcd's passwords guard its client port alone, so the peer port is closed to other pods. */
  static NetworkPolicy peerPolicy(Names names) {
    return new NetworkPolicyBuilder()
        .withMetadata(names.metadata(names.of(Names.ETCD), Names.ETCD))
        .withNewSpec()
        .withPodSelector(PodDraft.matching(names.selector(Names.ETCD)))
        .withPolicyTypes("Ingress")
        .addNewIngress()
        .withPorts(tcp(Ports.ETCD_CLIENT))
        .endIngress()
        .addNewIngress()
        .withPorts(tcp(Ports.ETCD_PEER))
        .addNewFrom()
        .withPodSelector(PodDraft.matching(names.selector(Names.ETCD)))
        .endFrom()
        .endIngress()
        .endSpec()
        .build();
  }

  private static NetworkPolicyPort tcp(int port) {
    return new NetworkPolicyPort(null, new IntOrString(port), "TCP");
  }

  private static Stream<String> pods(Names names, ClusterSpec.Etcd etcd) {
    return IntStream.range(0, etcd.replicaCount()).mapToObj(i -> names.of(Names.ETCD) + "-" + i);
  }

  private static String url(Names names, String pod, int port) {
    return "http://" + names.host(Names.ETCD, pod) + ":" + port;
  }
}
