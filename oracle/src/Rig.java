package org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.*;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.net.NodeBase;
import org.apache.hadoop.security.GroupMappingServiceProvider;
import org.apache.hadoop.security.Groups;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.event.Dispatcher;
import org.apache.hadoop.yarn.event.Event;
import org.apache.hadoop.yarn.event.EventHandler;
import org.apache.hadoop.yarn.security.YarnAuthorizationProvider;
import org.apache.hadoop.yarn.server.api.ContainerType;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.RMContextImpl;
import org.apache.hadoop.yarn.server.resourcemanager.ahs.RMApplicationHistoryWriter;
import org.apache.hadoop.yarn.server.resourcemanager.metrics.NoOpSystemMetricPublisher;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.placement.PlacementManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.*;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeImpl;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.UpdatedContainerInfo;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.constraint.AllocationTagsManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.NodeAddedSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.security.NMTokenSecretManagerInRM;
import org.apache.hadoop.yarn.server.resourcemanager.security.RMContainerTokenSecretManager;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/** An unmodified FairScheduler with no threads, no tokens, a scripted clock and no hash order. */
final class Rig {
  final RMContextImpl context = new RMContextImpl();
  final FairScheduler scheduler;
  final Configuration conf;
  /** Containers that the scheduler has granted since this list was last cleared, in order. */
  final List<ContainerId> granted = new ArrayList<>();
  long now;
  private final List<FSAppAttempt> starved = new ArrayList<>();

  Rig(Configuration conf) throws Exception {
    this.conf = conf;
    DefaultMetricsSystem.shutdown();
    DefaultMetricsSystem.setMiniClusterMode(true);
    QueueMetrics.clearQueueMetrics();
    YarnAuthorizationProvider.destroy();
    ResourceUtils.resetResourceTypes(conf);
    orderResourceTypes();
    scheduler = new FairScheduler(); // after the reset: its fields hold resources
    set(scheduler, "queueMgr", new OrderedQueueManager(scheduler));
    ScriptedGroups.OF_USER.clear();
    conf.setClass("hadoop.security.group.mapping", ScriptedGroups.class, GroupMappingServiceProvider.class);
    conf.setBoolean("yarn.scheduler.fair.continuous-scheduling-enabled", false);
    conf.setBoolean("yarn.resourcemanager.scheduler.monitor.enable", false);
    Groups.getUserToGroupsMappingServiceWithLoadedConfiguration(conf);
    UserGroupInformation.setConfiguration(conf); // or ACLs see the groups of an earlier case
    stubResourceManager();
    scheduler.setClock(() -> now);
    scheduler.setRMContext(context);
    scheduler.init(conf);
    scheduler.getNodeTracker().setForceConfiguredMaxAllocation(false);
    set(scheduler.getNodeTracker(), "nodes", new LinkedHashMap<>());
    if (scheduler.preemptionThread != null) {
      set(scheduler.getContext().getStarvedApps(), "appsToProcess", new PriorityBlockingQueue<FSAppAttempt>() {
        @Override public boolean add(FSAppAttempt app) { return starved.contains(app) || starved.add(app); }
      });
    }
    orderQueues();
  }

  /** Custom resource types stand in the order in which they are declared. */
  private void orderResourceTypes() {
    Map<String, ResourceInformation> known = ResourceUtils.getResourceTypes();
    Map<String, ResourceInformation> ordered = new LinkedHashMap<>();
    for (String name : conf.getTrimmedStrings("yarn.resource-types")) ordered.put(name, known.get(name));
    ordered.putAll(known);
    ResourceUtils.initializeResourcesFromResourceInformationMap(ordered);
  }

  private void stubResourceManager() {
    EventHandler<Event> ignore = event -> {};
    Dispatcher dispatcher = new Dispatcher() {
      @Override public EventHandler<Event> getEventHandler() { return ignore; }
      @Override public void register(Class<? extends Enum> type, EventHandler handler) {}
    };
    call(context, "setDispatcher", dispatcher);
    context.setYarnConfiguration(conf);
    call(context, "setScheduler", scheduler);
    context.setQueuePlacementManager(new PlacementManager());
    context.setSystemMetricsPublisher(new NoOpSystemMetricPublisher());
    context.setRMApplicationHistoryWriter(new RMApplicationHistoryWriter());
    RMNodeLabelsManager labels = new RMNodeLabelsManager();
    labels.init(conf);
    context.setNodeLabelManager(labels);
    context.setAllocationTagsManager(new AllocationTagsManager(context) {
      @Override public void addContainer(NodeId node, ContainerId id, Set<String> tags) { granted.add(id); }
      @Override public void removeContainer(NodeId node, ContainerId id, Set<String> tags) {}
    });
    call(context, "setContainerAllocationExpirer", new ContainerAllocationExpirer(dispatcher) {
      @Override public void register(AllocationExpirationInfo info) {}
      @Override public void unregister(AllocationExpirationInfo info) {}
    });
    call(context, "setContainerTokenSecretManager", new RMContainerTokenSecretManager(conf) {
      @Override public Token createContainerToken(ContainerId id, int version, NodeId node, String user,
          Resource size, Priority priority, long created, LogAggregationContext logs, String label,
          ContainerType type, ExecutionType execution, long request, Set<String> tags) { return null; }
    });
    call(context, "setNMTokenSecretManager", new NMTokenSecretManagerInRM(conf) {
      @Override public NMToken createAndGetNMToken(String user, ApplicationAttemptId app, Container c) { return null; }
    });
  }

  Node addNode(String name, String rack, Resource size) {
    Node node = new Node(context, name, rack, size);
    scheduler.handle(new NodeAddedSchedulerEvent(node));
    node.state = scheduler.getNodeTracker().getNode(node.getNodeID());
    set(node.state, "launchedContainers", new LinkedHashMap<>());
    return node;
  }

  /** Siblings stand in name order. */
  void orderQueues() {
    for (FSQueue queue : scheduler.getQueueManager().getQueues()) {
      if (queue instanceof FSParentQueue) {
        Rig.<List<FSQueue>>get(queue, "childQueues").sort(Comparator.comparing(FSQueue::getName));
      }
    }
  }

  /** Requests stand in priority order; within one, nodes by name, racks by name, then anywhere. */
  private static void orderRequests(FSAppAttempt app) {
    Object info = app.getAppSchedulingInfo();
    Map<Object, Object> byPriority = new ConcurrentSkipListMap<>(Rig.<Map<Object, Object>>get(info, "schedulerKeyToAppPlacementAllocator"));
    set(info, "schedulerKeyToAppPlacementAllocator", byPriority);
    for (Object requests : byPriority.values()) {
      Map<String, Object> byPlace = new TreeMap<>(Comparator.comparing((String place) -> place.equals("*"))
          .thenComparing(place -> place.startsWith("/")).thenComparing(Comparator.naturalOrder()));
      byPlace.putAll(get(requests, "resourceRequestMap"));
      set(requests, "resourceRequestMap", byPlace);
    }
  }

  /** One pass of the update thread, then of the preemption thread, which names its victims to warn. */
  @SuppressWarnings("unchecked")
  void update(Consumer<RMContainer> warn) {
    scheduler.update();
    starved.sort(Comparator.comparing(FSAppAttempt::getQueueName));
    for (FSAppAttempt app : starved) {
      orderRequests(app);
      ((List<RMContainer>) call(scheduler.preemptionThread, "identifyContainersToPreempt", app)).forEach(warn);
      app.preemptionTriggered(Rig.<Long>get(scheduler.preemptionThread, "delayBeforeNextStarvationCheck"));
    }
    starved.clear();
  }

  void close() {
    if (scheduler.preemptionThread != null) {
      Rig.<Timer>get(scheduler.preemptionThread, "preemptionTimer").cancel();
    }
    Rig.<Timer>get(scheduler, "releaseCache").cancel();
  }

  /** A queue file's queues are created, and those that it drops turn dynamic, in name order. */
  private static final class OrderedQueueManager extends QueueManager {
    OrderedQueueManager(FairScheduler scheduler) { super(scheduler); }

    @Override public void updateAllocationConfiguration(AllocationConfiguration queues) {
      queues.getConfiguredQueues().replaceAll((type, names) -> new TreeSet<>(names));
      super.updateAllocationConfiguration(queues);
    }

    @Override protected void setQueuesToDynamic(Set<String> names) { super.setQueuesToDynamic(new TreeSet<>(names)); }
  }

  /** A node manager that reports the containers put in {@code finished} on its next heartbeat. */
  static final class Node extends RMNodeImpl {
    FSSchedulerNode state;
    List<ContainerStatus> finished = new ArrayList<>();

    Node(RMContext context, String name, String rack, Resource size) {
      super(NodeId.newInstance(name, 1), context, name, 1, 2, new NodeBase(name, rack), size, "oracle");
    }

    @Override public List<UpdatedContainerInfo> pullContainerUpdates() {
      if (finished.isEmpty()) return List.of();
      UpdatedContainerInfo report = new UpdatedContainerInfo(List.of(), finished, List.of());
      finished = new ArrayList<>();
      return List.of(report);
    }

    @Override public NodeState getState() { return NodeState.RUNNING; }
  }

  /** A user's groups are those named at the user's first submission. */
  public static final class ScriptedGroups implements GroupMappingServiceProvider {
    static final Map<String, List<String>> OF_USER = new HashMap<>();

    @Override public List<String> getGroups(String user) { return OF_USER.getOrDefault(user, List.of(user)); }
    @Override public void cacheGroupsRefresh() {}
    @Override public void cacheGroupsAdd(List<String> groups) {}
  }

  /** An instance of the interface that gives the listed answers, and null to every other call. */
  static <T> T stub(Class<T> type, Map<String, Supplier<Object>> answers) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (self, method, args) -> {
      Supplier<Object> answer = answers.get(method.getName());
      return answer == null ? null : answer.get();
    }));
  }

  @SuppressWarnings("unchecked")
  static <T> T get(Object owner, String name) {
    try {
      return (T) field(owner, name).get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  static void set(Object owner, String name, Object value) {
    try {
      field(owner, name).set(owner, value);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Field field(Object owner, String name) {
    for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          field.setAccessible(true);
          return field;
        }
      }
    }
    throw new IllegalStateException("no field " + name);
  }

  private static Object call(Object owner, String name, Object argument) {
    for (Method method : owner.getClass().getDeclaredMethods()) {
      if (method.getName().equals(name) && method.getParameterCount() == 1) {
        try {
          method.setAccessible(true);
          return method.invoke(owner, argument);
        } catch (ReflectiveOperationException e) {
          throw new IllegalStateException(e);
        }
      }
    }
    throw new IllegalStateException("no method " + name);
  }
}
