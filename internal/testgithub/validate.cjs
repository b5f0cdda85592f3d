// Reads a JSON array of exchanges on standard input, and throws at the first that violates GitHub's schemas.
const assert = require('node:assert');
const fs = require('node:fs');
const path = require('node:path');
const Ajv = require('ajv');
const graphql = require('graphql');

const readPackageFile = (file) => JSON.parse(fs.readFileSync(path.join(process.env.NODE_PATH, '@octokit', file), 'utf8'));
const schema = graphql.buildClientSchema(readPackageFile('graphql-schema/schema.json'), { assumeValid: true });
// The public service, and the oldest Enterprise Server that the package describes.
const descriptions = ['api.github.com', 'ghes-3.17'].map((name) => {
  const document = readPackageFile(`openapi/generated/${name}.json`);
  const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false });
  ajv.addSchema({ components: { schemas: document.components.schemas } }, 'github');
  return { document, ajv };
});

// checkGraphQL executes the operation on the reply's own data. The result equals that data only if it has
// exactly the selected fields, each of the right type.
function checkGraphQL(exchange) {
  const { query, variables } = JSON.parse(exchange.request);
  const document = graphql.parse(query);
  assert.deepStrictEqual(graphql.validate(schema, document), []);
  const declarations = document.definitions[0].variableDefinitions;
  assert.deepStrictEqual(graphql.getVariableValues(schema, declarations, variables).errors, undefined);
  for (const name of Object.keys(variables)) {
    assert(declarations.some((declaration) => declaration.variable.name.value === name), `$${name} is not declared`);
  }
  const reply = JSON.parse(exchange.reply);
  if (exchange.status !== 200 || reply.errors) {
    (reply.errors ?? [reply]).forEach((error) => assert.strictEqual(typeof error.message, 'string'));
    return;
  }
  const result = graphql.executeSync({
    schema, document, variableValues: variables, rootValue: reply.data,
    fieldResolver: (source, _args, _context, info) => source[info.path.key],
    typeResolver: (value) => ('login' in value ? 'User' : 'PullRequest'),
  });
  assert.deepStrictEqual(JSON.parse(JSON.stringify(result)), reply);
}

function checkREST(exchange, { document, ajv }) {
  const resolveReference = (node) => (node.$ref ? node.$ref.split('/').slice(1).reduce((parent, key) => parent[key], document) : node);
  const checkValue = (valueSchema, value) => {
    const qualified = JSON.parse(JSON.stringify(valueSchema).replaceAll('"#/', '"github#/'));
    assert(ajv.validate(qualified, value), ajv.errorsText());
  };
  const url = new URL(exchange.url.replace('/api/v3', ''), 'http://localhost');
  const matchTemplate = (template) => url.pathname.match(new RegExp(`^${template.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)').replace(/[{}]/g, '\\$&')}$`));
  const template = Object.keys(document.paths).find(matchTemplate);
  const operation = document.paths[template]?.[exchange.method.toLowerCase()];
  assert(operation, 'there is no such operation');

  const parameters = operation.parameters.map(resolveReference);
  for (const [name, text] of [...Object.entries(matchTemplate(template).groups), ...url.searchParams]) {
    const parameter = parameters.find((candidate) => candidate.name === name);
    assert(parameter, `there is no parameter ${name}`);
    checkValue(parameter.schema, parameter.schema.type === 'integer' ? Number(text) : text);
  }
  if (exchange.isFault) {
    checkValue({ $ref: '#/components/schemas/basic-error' }, JSON.parse(exchange.reply));
    return;
  }
  assert(operation.responses[exchange.status], `the status ${exchange.status} is not described`);
  const content = resolveReference(operation.responses[exchange.status]).content;
  if (content) {
    checkValue(content['application/json'].schema, JSON.parse(exchange.reply));
  }
}

const exchanges = JSON.parse(fs.readFileSync(0, 'utf8'));
for (const exchange of exchanges) {
  try {
    if (exchange.url === '/api/graphql') {
      checkGraphQL(exchange);
    } else {
      descriptions.forEach((description) => checkREST(exchange, description));
    }
  } catch (error) {
    console.error(exchange.method, exchange.url, exchange.request, error.message);
    process.exit(1);
  }
}
console.log(`${exchanges.length} exchanges match GitHub's schemas`);
