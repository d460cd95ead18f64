using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading.Tasks;
using NUnit.Framework;

namespace Packhouse.TestRunner
{
    /// <summary>One call of a method that has <c>[Test]</c>, <c>[TestCase]</c> or <c>[TestCaseSource]</c>.</summary>
    internal sealed class Case
    {
        private const BindingFlags AnyStatic =
            BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.FlattenHierarchy;
        private static readonly TimeSpan Deadline = TimeSpan.FromMinutes(5);

        private readonly Type _fixture;
        private readonly MethodInfo _method;
        private readonly object?[] _arguments;

        private Case(Type fixture, MethodInfo method, object?[] arguments)
        {
            _fixture = fixture;
            _method = method;
            _arguments = arguments;
        }

        public string Name => $"{_fixture.FullName}.{_method.Name}({string.Join(", ", _arguments.AsEnumerable())})";

        public static IEnumerable<Case> FindAll(Assembly assembly) =>
            from fixture in assembly.GetTypes()
            where !fixture.IsAbstract || fixture.IsSealed
            orderby fixture.FullName
            from method in fixture.GetMethods()
            from arguments in FindArguments(fixture, method)
            select new Case(fixture, method, arguments);

        /// <summary>Runs the test on a new fixture, between <c>[SetUp]</c> and <c>[TearDown]</c>. Throws if it fails or hangs.</summary>
        public void Run()
        {
            Task running = Task.Factory.StartNew(RunOnFixture, TaskCreationOptions.LongRunning);
            if (Task.WaitAny(new[] { running }, Deadline) < 0)
            {
                throw new TimeoutException($"The test did not end in {Deadline}.");
            }

            running.GetAwaiter().GetResult();
        }

        private static List<object?[]> FindArguments(Type fixture, MethodInfo method)
        {
            List<object?[]> calls = method.GetCustomAttributes<TestCaseAttribute>().Select(row => (object?[])row.Arguments).ToList();
            foreach (TestCaseSourceAttribute source in method.GetCustomAttributes<TestCaseSourceAttribute>())
            {
                calls.AddRange(ReadSource(source.SourceType ?? fixture, source.SourceName));
            }

            if (calls.Count == 0 && method.IsDefined(typeof(TestAttribute)))
            {
                calls.Add(Array.Empty<object>());
            }

            return calls;
        }

        private static List<object?[]> ReadSource(Type type, string name)
        {
            const BindingFlags Read = BindingFlags.GetField | BindingFlags.GetProperty | BindingFlags.InvokeMethod;
            var rows = (IEnumerable)type.InvokeMember(name, AnyStatic | Read, null, null, null, null);
            List<object?[]> calls = rows.Cast<object>().Select(ToArguments).ToList();
            return calls.Count > 0 ? calls : throw new InvalidOperationException($"{type}.{name} has no test cases.");
        }

        private static object?[] ToArguments(object row) => row switch
        {
            TestCaseData data => data.Arguments,
            object[] arguments => arguments,
            _ => new[] { row },
        };

        private static void Call(MethodInfo method, object? fixture, object?[] arguments) =>
            (method.Invoke(fixture, arguments) as Task)?.GetAwaiter().GetResult();

        private void RunOnFixture()
        {
            object? fixture = _fixture.IsAbstract ? null : Activator.CreateInstance(_fixture);
            try
            {
                CallEach(typeof(SetUpAttribute), fixture);
                Call(_method, fixture, _arguments);
            }
            finally
            {
                CallEach(typeof(TearDownAttribute), fixture);
            }
        }

        private void CallEach(Type attribute, object? fixture)
        {
            foreach (MethodInfo method in _fixture.GetMethods().Where(method => method.IsDefined(attribute)))
            {
                Call(method, fixture, Array.Empty<object>());
            }
        }
    }
}
